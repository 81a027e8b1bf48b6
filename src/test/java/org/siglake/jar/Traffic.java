package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;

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
  final AtomicInteger answered = new AtomicInteger();
  final List<Duration> refusals = new CopyOnWriteArrayList<>();

  private final Function<Ledger, Map<Long, Long>> due;

  /** Takes what gives the rows that the next answer must have. */
  Traffic(Function<Ledger, Map<Long, Long>> due) {
    this.due = due;
  }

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
        AtomicLong next = new AtomicLong(ledger.startRun());
        clients.every(pause, () -> write(ingesters.get(ingester), table, next));
      }
    }
    for (int i = 0; i < queryServers.size(); i++) {
      int server = i;
      clients.every(pause.multipliedBy(WRITES_PER_READ), () -> read(queryServers.get(server)));
    }
    return clients;
  }

  private void write(TestServer server, String table, AtomicLong next) {
    LongStream rows = LongStream.range(next.get(), next.get() + BATCH_ROWS);
    try {
      if (table.equals("events")) {
        server.otlp(rows.mapToObj(n -> "{\"body\":{\"stringValue\":\"" + n + "\"}}").toList());
      } else {
        server.bulk(table, rows.mapToObj(n -> "{\"n\":" + n + "}").toList());
      }
    } catch (RuntimeException | AssertionError e) {
      unacknowledged.incrementAndGet();
      next.set(ledger.startRun());
      throw e;
    }
    ledger.acknowledge(next.addAndGet(BATCH_ROWS) - 1);
  }

  private void read(TestServer server) {
    Map<Long, Long> dueBefore = due.apply(ledger);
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
