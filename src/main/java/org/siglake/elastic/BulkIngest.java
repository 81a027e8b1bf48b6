package org.siglake.elastic;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.ingest.CommitMode;
import org.siglake.ingest.IdempotencyKey;
import org.siglake.ingest.IngestService;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.PendingRows;
import org.siglake.ingest.http.BodyStream;
import org.siglake.mapping.Access;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.wal.Lane;

/** Stores the documents of Elasticsearch requests. Thread-safe. */
@RoleComponent(Roles.INGEST)
record BulkIngest(IngestService service, BulkRequest.Tools tools) {

  private interface Reading {
    List<BulkItem> read(BulkRequest request, InputStream body) throws IOException;
  }

  BulkOutcome ingest(Access access, @Nullable String defaultIndex, HttpServletRequest http)
      throws IOException {
    return store(access, http, (request, body) -> request.read(body, access, defaultIndex));
  }

  /** Takes a body that is one document, as if it had followed this action in a bulk request. */
  BulkOutcome ingestOne(Access access, BulkJson.Action action, HttpServletRequest http)
      throws IOException {
    return store(access, http, (request, body) -> request.readOne(body, access, action));
  }

  private BulkOutcome store(Access access, HttpServletRequest http, Reading reading)
      throws IOException {
    CommitMode mode =
        CommitMode.of(http.getParameter(CommitMode.PARAMETER), http.getHeader(CommitMode.HEADER));
    tools.pipelines().check(http);
    IngestSettings settings = tools.settings();
    try (BodyStream body = BodyStream.of(http, settings.maxBodyBytes());
        PendingRows pending = service.begin(access.tenant());
        BulkRequest request = new BulkRequest(tools, pending)) {
      InputStream text = pending.identify(http.getHeader(IdempotencyKey.HEADER), body.text());
      List<BulkItem> items =
          reading.read(request, pending.metered(text, settings.maxDocumentBytes()));
      try {
        IngestService.Stored stored = service.store(pending, mode);
        return new BulkOutcome(
            withConflicts(items, stored), stored.warning(), request.isFromWinston());
      } catch (SiglakeException e) {
        if (!e.isTransient() || Sender.of(http) != Sender.BULK_HELPER) {
          throw e;
        }
        ElasticError refusal = ElasticError.of(e);
        return new BulkOutcome(
            items.stream().map(item -> item.error() == null ? item.failed(refusal) : item).toList(),
            Optional.empty(),
            request.isFromWinston());
      }
    }
  }

  /** Any other repeat is a success, since its row is stored. */
  private static List<BulkItem> withConflicts(List<BulkItem> items, IngestService.Stored stored) {
    if (stored.repeats().values().stream().allMatch(BitSet::isEmpty)) {
      return items;
    }
    Multiset<Lane> documents = HashMultiset.create();
    List<BulkItem> outcomes = new ArrayList<>(items.size());
    for (BulkItem item : items) {
      Lane lane = item.lane();
      boolean repeat = lane != null && stored.isRepeat(lane, documents.add(lane, 1));
      outcomes.add(repeat && item.mustBeNew() ? item.failed(ElasticError.KNOWN_ID) : item);
    }
    return outcomes;
  }
}
