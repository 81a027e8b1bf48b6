package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import com.google.common.base.Stopwatch;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/**
 * For each ingester, a writer of numbered rows to each of two indexes by bulk and one by OTLP; and
 * for each query server, a reader that holds its answers to the {@link Ledger}. Thread-safe.
 */
final class Traffic {
  static final List<String> TABLES = List.of("run-a", "run-b", "events");

  private static final int BATCH_ROWS = 25;
  private static final int WRITES_PER_READ = 3;
  private static final String INDEX =
      """
      {"index_id": "%s", "doc_mapping": {"timestamp_field": "timestamp", "field_mappings": [
        {"name": "timestamp", "type": "datetime", "required": true}, {"name": "n", "type": "long"}]}}
      """;
  private static final String QUERY =
      TestServer.JSON.writeValueAsString(Map.of("query", Ledger.QUERY));

  final Ledger ledger = new Ledger();
  final AtomicInteger unacknowledged = new AtomicInteger();
  final AtomicInteger resent = new AtomicInteger();
  final AtomicInteger answered = new AtomicInteger();
  final List<Duration> refusals = new CopyOnWriteArrayList<>();

  private final Map<String, Writer> writers = new ConcurrentHashMap<>();

  static void createIndexes(TestServer server) {
    TABLES.subList(0, 2).forEach(id -> server.createIndex(INDEX.formatted(id)));
  }

  /**
   * Goes on until the clients are closed. They look into the lists anew for each request.
   *
   * @param pause between the requests of one writer
   */
  Clients start(List<JarServer> ingesters, List<JarServer> queryServers, Duration pause) {
    Clients clients = new Clients();
    for (int i = 0; i < ingesters.size(); i++) {
      int ingester = i;
      for (String table : TABLES) {
        Writer writer = writers.computeIfAbsent(table + ingester, name -> new Writer(table));
        clients.every(
            pause,
            () -> writer.write(ingesters.get((ingester + writer.failures) % ingesters.size())));
      }
    }
    for (int i = 0; i < queryServers.size(); i++) {
      int server = i;
      clients.every(pause.multipliedBy(WRITES_PER_READ), () -> read(queryServers.get(server)));
    }
    return clients;
  }

  /** Sends again each request that is still unanswered. */
  void finish(TestServer server) {
    writers.values().stream()
        .filter(writer -> writer.failures > 0)
        .forEach(writer -> writer.write(server));
  }

  /** It sends a request under one key, to one ingester after another, until it has an answer. */
  private final class Writer {
    private final String table;
    private long next = ledger.startRun();
    private volatile int failures;

    Writer(String table) {
      this.table = table;
    }

    synchronized void write(TestServer server) {
      try {
        send(server, next);
        if (failures > 0 && next % Ledger.RUN_SIZE > 0) {
          // Few kills fall between a sync and its answer, so the last answer is taken for lost too.
          send(server, next - BATCH_ROWS);
          resent.addAndGet(2);
        }
      } catch (RuntimeException | AssertionError e) {
        unacknowledged.incrementAndGet();
        failures++;
        throw e;
      }
      failures = 0;
      next += BATCH_ROWS;
      ledger.acknowledge(next - 1);
    }

    private void send(TestServer server, long first) {
      LongStream rows = LongStream.range(first, first + BATCH_ROWS);
      String[] headers = {"Idempotency-Key", "from-" + first, "Content-Type", "application/json"};
      if (table.equals("events")) {
        List<String> records =
            rows.mapToObj(n -> "{\"body\":{\"stringValue\":\"" + n + "\"}}").toList();
        expect(200, server.postIngest("/v1/logs", TestServer.otlpBody(records), headers));
      } else {
        String body = bulkBody(rows.mapToObj(n -> "{\"n\":" + n + "}").toList());
        JsonNode answer = expect(200, server.postIngest("/" + table + "/_bulk", body, headers));
        assertThat(answer.get("errors").asBoolean()).isFalse();
      }
    }
  }

  private void read(TestServer server) {
    Map<Long, Long> dueBefore = ledger.promised();
    Stopwatch time = Stopwatch.createStarted();
    HttpResponse<String> answer = server.postQuery("/api/v1/sql", QUERY);
    if (Clients.isRefusal(answer)) {
      refusals.add(time.elapsed());
    } else {
      assertThat(ledger.compare(dueBefore, TestServer.expect(200, answer)))
          .matches(Ledger.Comparison::isExact, "an answer with each row once");
      answered.incrementAndGet();
    }
  }
}
