package org.siglake.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.siglake.client.format.RowSink;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexId;
import tools.jackson.databind.JsonNode;

/**
 * Sends rows to one index in batches, while the caller goes on reading. Only one batch is under way
 * at a time, so that rows arrive in the order of their lines. For use by one thread.
 */
final class BulkSender implements RowSink, AutoCloseable {
  private static final int BATCH_BYTES = 2 << 20;
  private static final byte[] ACTION = "{\"index\":{}}\n".getBytes(UTF_8);

  /** Spares parsing an item for each row of a batch that went well. */
  private static final Pattern NO_ERRORS = Pattern.compile("\\{(\"took\":\\d+,)?\"errors\":false");

  private final Endpoint ingest;
  private final String path;
  private final RowCounts counts;
  private final ExecutorService sender = Executors.newSingleThreadExecutor();
  private CompletableFuture<?> underWay = CompletableFuture.completedFuture(null);
  private final ByteArrayOutputStream batch = new ByteArrayOutputStream();
  private final List<Long> batchLines = new ArrayList<>();

  BulkSender(Endpoint ingest, IndexId index, RowCounts counts) {
    this.ingest = ingest;
    this.path = "/api/v1/_elastic/" + index + "/_bulk";
    this.counts = counts;
  }

  @Override
  public void send(long line, String document) {
    batch.writeBytes(ACTION);
    batch.writeBytes(document.getBytes(UTF_8));
    batch.write('\n');
    batchLines.add(line);
    if (batch.size() >= BATCH_BYTES) {
      dispatch();
    }
  }

  @Override
  public void refuse(long line, String reason) {
    counts.addRefused(line, reason);
  }

  /** Sends the rest, and returns when the server has answered for every row. */
  void flush() {
    if (!batchLines.isEmpty()) {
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
    byte[] body = batch.toByteArray();
    List<Long> lines = List.copyOf(batchLines);
    underWay = CompletableFuture.runAsync(() -> deliver(body, lines), sender);
    batch.reset();
    batchLines.clear();
  }

  private void awaitAnswer() {
    try {
      underWay.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof SiglakeException failure ? failure : e;
    }
  }

  private void deliver(byte[] body, List<Long> lines) {
    Answer answer = ingest.postIdempotent(path, "application/x-ndjson", body);
    if (answer.status() != 200) {
      throw ingest.failure(answer);
    }
    if (NO_ERRORS.matcher(answer.body()).lookingAt()) {
      counts.addSent(lines.size());
      return;
    }
    JsonNode items = answer.json().path("items");
    if (items.size() != lines.size()) {
      throw ingest.failure(answer);
    }
    for (int i = 0; i < lines.size(); i++) {
      JsonNode item = items.path(i).path("index");
      switch (item.path("status").asInt(0)) {
        case 200, 201 -> counts.addSent(1);
        default -> refuse(lines.get(i), item.at("/error/reason").asString(item.toString()));
      }
    }
  }
}
