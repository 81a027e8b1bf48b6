package org.siglake.elastic;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.elastic.setup.Pipelines;
import org.siglake.errors.SiglakeException;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.PendingRows;
import org.siglake.ingest.TextRepair;
import org.siglake.ingest.redact.Redactor;
import org.siglake.mapping.Access;
import org.siglake.mapping.frame.DocumentEncoder;
import org.siglake.mapping.frame.DocumentId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.wal.Lane;

/** Reads the documents of one request into pending rows, one line at a time. Not thread-safe. */
final class BulkRequest implements AutoCloseable {
  private static final String BAD_DOCUMENT = "document_parsing_exception";

  /** Past so many lanes in one request, their unfinished frames are closed to free their memory. */
  private static final int MAX_OPEN_LANES = 1024;

  private final Tools tools;
  private final long maxDocumentBytes;
  private final PendingRows pending;
  private final CleanDocuments clean;

  private final Map<Lane, DocumentEncoder> lanes = new HashMap<>();
  private final ByteBuilder line = new ByteBuilder();
  private final ByteBuilder previousAction = new ByteBuilder();

  /** Those of the lane that the latest action names, once they have been looked up. */
  private @Nullable DocumentEncoder currentRows;

  private @Nullable DocumentId currentId;
  private boolean fromWinston;

  /** What all requests share. */
  @RoleComponent(Roles.INGEST)
  record Tools(
      BulkJson json,
      TextRepair repair,
      Redactor redactor,
      Pipelines pipelines,
      IngestSettings settings,
      BufferAllocator allocator) {}

  BulkRequest(Tools tools, PendingRows pending) {
    this.tools = tools;
    this.maxDocumentBytes = tools.settings.maxDocumentBytes().toBytes();
    this.pending = pending;
    this.clean = new CleanDocuments(tools.settings.maxDocumentDepth());
  }

  List<BulkItem> read(InputStream body, Access access, @Nullable String defaultIndex)
      throws IOException {
    BodyLines lines = new BodyLines(body, maxDocumentBytes);
    List<BulkItem> items = new ArrayList<>();
    BulkItem action = null;
    for (var result = lines.next(line); result != BodyLines.Result.END; result = lines.next(line)) {
      if (result == BodyLines.Result.TOO_LONG) {
        throw BulkJson.badAction(lines.number(), "it is longer than a document may be");
      }
      if (action == null || !repeatsAction()) {
        previousAction.clear().append(line);
        tools.repair.repairJson(line);
        BulkJson.ActionLine parsed = tools.json.action(line, lines.number());
        tools.pipelines.check(parsed.action().pipeline());
        fromWinston |= parsed.countsAttempts();
        currentId = parsed.action().documentId();
        action = BulkItem.of(access, parsed.action(), defaultIndex);
        pending.reserve(action.weight());
        currentRows = null;
      }
      items.add(action.hasDocument() ? take(action, lines.next(line)) : action);
    }
    if (items.isEmpty()) {
      throw SiglakeException.invalid("The body is empty: send pairs of an action and a document.");
    }
    flush();
    return items;
  }

  /** Reads a body that is one document, on however many lines. */
  List<BulkItem> readOne(InputStream body, Access access, BulkJson.Action action)
      throws IOException {
    BodyLines.Result document = new BodyLines(body, maxDocumentBytes).rest(line);
    if (document == BodyLines.Result.END) {
      throw SiglakeException.invalid("The body is empty: send one JSON object.");
    }
    currentId = action.documentId();
    List<BulkItem> items = List.of(take(BulkItem.of(access, action, null), document));
    flush();
    return items;
  }

  boolean isFromWinston() {
    return fromWinston;
  }

  @Override
  public void close() {
    lanes.values().forEach(DocumentEncoder::close);
    lanes.clear();
  }

  private boolean repeatsAction() {
    return Arrays.equals(
        line.array(), 0, line.length(), previousAction.array(), 0, previousAction.length());
  }

  /** Takes the document in the current line, and returns the item with its outcome. */
  private BulkItem take(BulkItem item, BodyLines.Result document) {
    Lane lane = item.lane();
    if (lane == null) {
      return item;
    }
    Optional<String> problem = problemOf(document);
    if (problem.isPresent()) {
      BulkItem failed = item.failed(BAD_DOCUMENT, problem.get());
      pending.reserve(failed.weight());
      return failed;
    }
    tools.redactor.document(line);
    currentRows = currentRows == null ? rowsOf(lane) : currentRows;
    currentRows.add(pending.arrivalNanos(), line, currentId);
    return item;
  }

  private Optional<String> problemOf(BodyLines.Result document) {
    return switch (document) {
      case END -> Optional.of("The action has no document on the line after it.");
      case TOO_LONG ->
          Optional.of(
              "The document is larger than the limit of %d bytes (--max-document-bytes)."
                  .formatted(maxDocumentBytes));
      case LINE -> {
        if (clean.isClean(line)) {
          yield Optional.empty();
        }
        tools.repair.repairJson(line);
        yield tools.json.problemOf(line);
      }
    };
  }

  private DocumentEncoder rowsOf(Lane lane) {
    DocumentEncoder rows = lanes.get(lane);
    if (rows == null) {
      if (lanes.size() >= MAX_OPEN_LANES) {
        flush();
      }
      rows = new DocumentEncoder(tools.allocator, frame -> pending.add(lane, frame));
      lanes.put(lane, rows);
    }
    return rows;
  }

  private void flush() {
    lanes.values().forEach(DocumentEncoder::flush);
    close();
  }
}
