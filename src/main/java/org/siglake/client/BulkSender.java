package org.siglake.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.siglake.client.format.RowSink;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexId;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Sends rows to one index in batches, while the caller goes on reading. Only one batch is under way
 * at a time, so that rows arrive in the order of their lines. For use by one thread.
 */
final class BulkSender implements RowSink, AutoCloseable {
  private static final int BATCH_BYTES = 2 << 20;
  private static final byte[] ACTION = "{\"index\":{}}\n".getBytes(UTF_8);

  private final Endpoint ingest;
  private final String path;
  private final RowCounts counts;
  private final ExecutorService sender = Executors.newSingleThreadExecutor();
  private CompletableFuture<?> underWay = CompletableFuture.completedFuture(null);
  private List<Row> batch = new ArrayList<>();
  private long batchBytes;

  BulkSender(Endpoint ingest, IndexId index, RowCounts counts) {
    this.ingest = ingest;
    this.path = "/api/v1/_elastic/" + index + "/_bulk";
    this.counts = counts;
  }

  @Override
  public void send(long line, String document) {
    Row row = new Row(line, document.getBytes(UTF_8));
    batch.add(row);
    batchBytes += row.size();
    if (batchBytes >= BATCH_BYTES) {
      dispatch();
    }
  }

  @Override
  public void refuse(long line, String reason) {
    counts.addRefused(line, reason);
  }

  /** Sends the rest, and returns when the server has answered for every row. */
  void flush() {
    if (!batch.isEmpty()) {
      dispatch();
    }
    awaitAnswer();
  }

  /** After a failure too it waits for the batch under way, so that the counts are whole. */
  @Override
  public void close() {
    underWay.exceptionally(failure -> null).join();
    sender.shutdown();
  }

  private void dispatch() {
    awaitAnswer();
    List<Row> rows = batch;
    underWay = CompletableFuture.runAsync(() -> deliver(rows), sender);
    batch = new ArrayList<>();
    batchBytes = 0;
  }

  private void awaitAnswer() {
    try {
      underWay.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof SiglakeException failure ? failure : e;
    }
  }

  private void deliver(List<Row> rows) {
    Answer answer = ingest.postIdempotent(path, "application/x-ndjson", body(rows));
    if (answer.status() != 200) {
      throw ingest.failure(answer);
    }
    if (reportsNoErrors(answer)) {
      counts.addSent(rows.size());
      return;
    }
    JsonNode items = answer.json().path("items");
    if (items.size() != rows.size()) {
      throw ingest.failure(answer);
    }
    for (int i = 0; i < rows.size(); i++) {
      JsonNode item = items.path(i).path("index");
      switch (item.path("status").asInt(0)) {
        case 200, 201 -> counts.addSent(1);
        default -> refuse(rows.get(i).line, item.at("/error/reason").asString(item.toString()));
      }
    }
  }

  /** Stops at the flag, which spares parsing an item for each row of a batch that went well. */
  private static boolean reportsNoErrors(Answer answer) {
    try (JsonParser parser = JsonMapper.shared().createParser(answer.body())) {
      parser.nextToken();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        JsonToken value = parser.nextToken();
        if (name.equals("errors")) {
          return value == JsonToken.VALUE_FALSE;
        }
        parser.skipChildren();
      }
      return false;
    } catch (JacksonException e) {
      return false;
    }
  }

  private static byte[] body(List<Row> rows) {
    ByteBuffer body = ByteBuffer.allocate(rows.stream().mapToInt(Row::size).sum());
    rows.forEach(row -> body.put(ACTION).put(row.document).put((byte) '\n'));
    return body.array();
  }

  private static final class Row {
    private final long line;
    private final byte[] document;

    Row(long line, byte[] document) {
      this.line = line;
      this.document = document;
    }

    int size() {
      return ACTION.length + document.length + 1;
    }
  }
}
