package org.siglake.elastic;

import static java.util.Objects.requireNonNullElse;
import static org.apache.commons.lang3.StringUtils.abbreviate;

import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.Access;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.DocumentId;
import org.siglake.wal.Lane;

/**
 * One action of a request, and what became of it. A run of like actions shares one instance.
 *
 * @param mustBeNew whether it fails if its id is known
 * @param lane where its document goes, unless it has an error
 */
record BulkItem(
    String action,
    String index,
    @Nullable String id,
    boolean mustBeNew,
    @Nullable Lane lane,
    @Nullable ElasticError error) {
  private static final int ABRIDGED_LENGTH = 500;

  /** The item of an action whose document is still to be read. */
  static BulkItem of(Access access, BulkJson.Action action, @Nullable String defaultIndex) {
    String given = action.index() != null ? action.index() : defaultIndex;
    // Shippers put dots in their names, as in filebeat-9.1.0, and an index id cannot have any.
    String index = requireNonNullElse(given, "").replace('.', '-');
    DocumentId documentId = action.documentId();
    boolean mustBeNew = documentId != null && documentId.mustBeNew();
    BulkItem item = new BulkItem(action.name(), index, action.id(), mustBeNew, null, null);
    if (action.name().equals("update") || action.name().equals("delete")) {
      return item.failed(
          "illegal_argument_exception",
          "Logs are only appended: use index or create, not %s.".formatted(action.name()));
    }
    if (given == null) {
      return item.failed(
          "action_request_validation_exception",
          "No index is named: give _index in the action, or the index in the path.");
    }
    try {
      IndexId id = new IndexId(index);
      if (id.isSystemTable()) {
        throw SiglakeException.invalid("Only Siglake writes to \"%s\".", id);
      }
      return new BulkItem(
          action.name(),
          index,
          action.id(),
          mustBeNew,
          new Lane(access.tenant(), access.require(id)),
          null);
    } catch (SiglakeException e) {
      return e.code() == ErrorCode.FORBIDDEN
          ? item.failed(ElasticError.of(e))
          : item.failed("invalid_index_name_exception", e.getMessage());
    }
  }

  boolean hasDocument() {
    return !action.equals("delete");
  }

  BulkItem failed(String type, String reason) {
    return failed(ElasticError.ofItem(type, reason));
  }

  BulkItem failed(ElasticError failure) {
    return new BulkItem(action, index, id, mustBeNew, null, failure);
  }

  /** Whether its document is neither stored nor a repeat of one that is. */
  boolean isRefused() {
    return error != null && !error.equals(ElasticError.KNOWN_ID);
  }

  /** With none of the sender's texts longer than a line. */
  BulkItem abridged() {
    return new BulkItem(
        action,
        abbreviate(index, ABRIDGED_LENGTH),
        abbreviate(id, ABRIDGED_LENGTH),
        mustBeNew,
        lane,
        error == null
            ? null
            : new ElasticError(
                error.status(), error.type(), abbreviate(error.reason(), ABRIDGED_LENGTH)));
  }

  /** Roughly the heap that the item holds. */
  long weight() {
    int reason = error == null ? 0 : error.reason().length();
    return 256 + 2L * (index.length() + requireNonNullElse(id, "").length() + reason);
  }
}
