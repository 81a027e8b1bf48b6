package org.siglake.jar;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.siglake.testing.EventStream;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;

/** A light, steady mix of all that a server is asked: about 2,000 rows a second. Thread-safe. */
final class SoakLoad {
  private static final int BATCH_ROWS = 250;
  private static final int TAILED_EVENTS = 300;
  private static final List<String> LEVELS = List.of("info", "info", "info", "warn", "error");
  private static final String INDEX =
      """
      {"index_id": "app", "doc_mapping": {"timestamp_field": "timestamp",
        "default_search_fields": ["message"], "field_mappings": [
        {"name": "timestamp", "type": "datetime", "required": true},
        {"name": "level", "type": "text", "tokenizer": "raw"},
        {"name": "millis", "type": "long"}, {"name": "message", "type": "text"}]}}
      """;

  /** Each takes a number, so that no cache of statements can hide a leak. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT count(*) FROM app WHERE search('user%d')",
          "SELECT * FROM app WHERE millis <> %d ORDER BY timestamp DESC LIMIT 100",
          "SELECT level, avg(millis) FROM app WHERE millis > %d GROUP BY level",
          "SELECT date_trunc('minute', timestamp), count(*) + %d FROM events GROUP BY 1",
          "SELECT raw FROM events WHERE match_phrase(raw, 'user%d took') LIMIT 20",
          "SELECT attr_get(attributes, 'zone'), count(*) FROM app WHERE millis = %d GROUP BY 1",
          "SELECT count(*) FROM events WHERE raw LIKE '%%took %d ms'",
          "SELECT count(*) + %d FROM query_audit");

  private final JarServer server;
  private final Random random = new Random(1);
  private final AtomicLong rows = new AtomicLong();
  private final AtomicInteger queries = new AtomicInteger();
  private final AtomicInteger refusals = new AtomicInteger();
  private final AtomicInteger jobs = new AtomicInteger();
  private final AtomicInteger tails = new AtomicInteger();

  SoakLoad(JarServer server) {
    this.server = server;
  }

  Clients start() {
    server.createIndex(INDEX);
    Clients clients = new Clients();
    clients.every(
        Duration.ofMillis(230), () -> send(this::document, batch -> server.bulk("app", batch)));
    clients.every(Duration.ofMillis(230), () -> send(this::logRecord, server::otlp));
    clients.every(Duration.ofSeconds(2), this::query);
    clients.every(Duration.ofSeconds(15), this::runJob);
    clients.every(Duration.ofSeconds(5), this::tail);
    return clients;
  }

  boolean hasDoneEverything() {
    return rows.get() > 0 && queries.get() > refusals.get() && jobs.get() > 0 && tails.get() > 0;
  }

  @Override
  public String toString() {
    return "%s rows, %s queries (%s refused), %s jobs, %s live tails"
        .formatted(rows, queries, refusals, jobs, tails);
  }

  private void send(Supplier<String> row, Consumer<List<String>> request) {
    request.accept(Stream.generate(row).limit(BATCH_ROWS).toList());
    rows.addAndGet(BATCH_ROWS);
  }

  private String document() {
    return "{\"level\":\"%s\",\"millis\":%s,\"zone\":\"z%s\",\"message\":\"%s\"}"
        .formatted(
            LEVELS.get(random.nextInt(LEVELS.size())),
            random.nextInt(1000),
            random.nextInt(8),
            message());
  }

  private String logRecord() {
    return "{\"severityText\":\"INFO\",\"body\":{\"stringValue\":\"" + message() + "\"}}";
  }

  private String message() {
    return "request %x by user%s took %s ms"
        .formatted(random.nextLong(), random.nextInt(1000), random.nextInt(1000));
  }

  private void query() {
    HttpResponse<String> answer = submit(queries.getAndIncrement(), "interactive");
    if (Clients.isRefusal(answer)) {
      refusals.incrementAndGet();
    } else {
      TestServer.expect(200, answer);
    }
  }

  private void runJob() {
    String id = TestServer.expect(202, submit(jobs.get(), "batch")).get("job_id").asString();
    String url = server.queryUrl() + "/api/v1/jobs/" + id;
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofMillis(500))
        .until(() -> TestServer.expect(200, TestServer.get(url)).hasNonNull("ended_at"));
    TestServer.expect(200, TestServer.get(url + "/result"));
    jobs.incrementAndGet();
  }

  private HttpResponse<String> submit(int turn, String priority) {
    String sql = QUERIES.get(turn % QUERIES.size()).formatted(random.nextInt(1000));
    return server.postQuery(
        "/api/v1/sql",
        TestServer.JSON.writeValueAsString(Map.of("query", sql, "priority", priority)));
  }

  /** Hangs up in the middle of the stream, as a closed browser tab does. */
  private void tail() throws IOException {
    try (EventStream stream = EventStream.open(server, "")) {
      for (int event = 0; event < TAILED_EVENTS; event++) {
        stream.next();
      }
    }
    tails.incrementAndGet();
  }
}
