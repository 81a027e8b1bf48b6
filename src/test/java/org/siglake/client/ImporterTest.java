package org.siglake.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.siglake.client.records.RecordOptions;
import org.siglake.client.time.Times;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexId;

/** The answers that a healthy server does not give on demand come here from a script. */
class ImporterTest {
  private static final Reply STORED = new Reply(200, "{\"errors\":false}");
  private static final Reply LOST = new Reply(0, "");
  private static final Reply BUSY = new Reply(503, "{\"error\":\"Starting.\"}");

  private final Deque<Reply> script = new ConcurrentLinkedDeque<>();
  private final List<String> bodies = new CopyOnWriteArrayList<>();
  private final List<String> credentials = new CopyOnWriteArrayList<>();
  private final List<String> keys = new CopyOnWriteArrayList<>();
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final StringWriter progress = new StringWriter();
  private HttpServer server;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void repeatsARequestThatTheServerWasTooBusyFor() {
    script.addAll(List.of(BUSY, new Reply(429, ""), STORED));

    assertThat(run("events", "one\ntwo")).isTrue();

    assertThat(bodies).hasSize(3).containsOnly(bodies.get(0));
    assertThat(credentials).containsOnly("Bearer secret");
    assertThat(out.toString()).contains("2 rows sent to events, 0 refused");
    assertThat(err.toString()).containsOnlyOnce("busy or still starting");
  }

  @Test
  void repeatsARequestWhoseAnswerWasLostUnderTheSameKey() {
    script.addAll(List.of(LOST, new Reply(504, ""), STORED));

    assertThat(run("events", "one")).isTrue();
    assertThat(run("events", "one")).isTrue();

    assertThat(keys).hasSize(4).doesNotContainNull();
    assertThat(keys.subList(0, 3)).containsOnly(keys.get(0)).doesNotContain(keys.get(3));
  }

  @Test
  void noBatchOvertakesOneThatHasToWait() {
    script.addAll(List.of(BUSY, BUSY, STORED));
    String filling = "x".repeat(2 << 20);

    run("events", "first %1$s\nsecond %1$s\nthird".formatted(filling));

    assertThat(bodies.stream().map(body -> body.contains("first")))
        .containsExactly(true, true, true, false, false);
  }

  @Test
  void namesTheLineOfAnItemThatTheServerRefused() {
    String items =
        """
        {"errors":true,"items":[{"index":{"status":201}},{"index":{"status":201}},
         {"index":{"status":400,"error":{"reason":"Too deep."}}}]}""";
    script.add(new Reply(200, items));

    assertThat(run("events", "one\ntwo\n\nthree")).isFalse();

    assertThat(out.toString()).contains("2 rows sent to events, 1 refused");
    assertThat(err.toString()).contains("stdin: Refused line 4: Too deep.");
  }

  @Test
  void givesUpOnAServerThatStaysBusy() {
    script.add(BUSY);

    assertThatThrownBy(() -> run("events", "one")).hasMessageContaining("503: Starting. Gave up");
    assertThat(bodies).hasSize(Endpoint.MAX_ATTEMPTS);
  }

  @Test
  void saysHowManyRowsWereInBeforeTheServerFailed() {
    script.addAll(List.of(STORED, new Reply(500, "{\"error\":{\"reason\":\"Broken.\"}}")));

    assertThatThrownBy(() -> run("events", ("x".repeat(2 << 20) + "\n").repeat(2)))
        .hasMessageContaining("500: Broken.");
    assertThat(out.toString()).contains("1 row sent");
  }

  @Test
  void doesNotTakeAnyPageThatSaysOkForAnAcknowledgement() {
    script.add(new Reply(200, "<html>Sign in</html>"));

    assertThatThrownBy(() -> run("events", "one")).hasMessageContaining("Sign in");
  }

  @Test
  void usesTheMappingOfARivalThatCreatedTheIndexFirst() {
    String rivals =
        """
        {"index_id":"app","doc_mapping":{"timestamp_field":"at",
         "field_mappings":[{"name":"at","type":"datetime","required":true}]}}""";
    script.addAll(
        List.of(
            new Reply(404, ""),
            new Reply(200, "[]"),
            new Reply(409, ""),
            new Reply(200, rivals),
            STORED));

    assertThat(run("app", "2024-03-01T10:00:00Z up")).isTrue();

    assertThat(bodies.get(4)).contains("\"at\":\"2024-03-01T10:00:00Z\"");
    assertThat(out.toString()).doesNotContain("Created");
  }

  @Test
  void saysHowToStartAServerWhenThereIsNone() {
    server.stop(0);

    assertThatThrownBy(() -> run("app", "one"))
        .isInstanceOf(SiglakeException.class)
        .hasMessageContainingAll("Cannot connect", "siglake serve", "--query-endpoint");
  }

  @Test
  void drawsProgressApartFromTheReportAndWipesIt() {
    script.add(STORED);

    run("events", "line\n".repeat(5000));

    assertThat(progress.toString()).contains("%  0 rows sent\r").endsWith("  \r");
    assertThat(out.toString().strip()).isEqualTo("stdin: 5,000 rows sent to events, 0 refused.");
  }

  private boolean run(String index, String log) {
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    PrintWriter errors = new PrintWriter(err);
    ImportOptions options =
        new ImportOptions(
            new Endpoint(url, "--endpoint", "secret", errors),
            new Endpoint(url, "--query-endpoint", "secret", errors),
            new IndexId(index),
            null,
            null,
            new RecordOptions(null, null, null, false),
            Times.options(null, null, null, Instant.now()));
    InputStream in = new ByteArrayInputStream(log.getBytes(UTF_8));
    Console console = new Console(in, new PrintWriter(out), errors, new PrintWriter(progress));
    return new Importer(options, console).importAll(List.of(Path.of("-")));
  }

  /** Plays the script in order, and its last reply from then on. */
  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      credentials.add(exchange.getRequestHeaders().getFirst("Authorization"));
      Reply reply = script.size() > 1 ? script.remove() : script.element();
      keys.add(exchange.getRequestHeaders().getFirst("Idempotency-Key"));
      if (reply == LOST) {
        return;
      }
      exchange.getResponseHeaders().add("Retry-After", "0");
      exchange.sendResponseHeaders(reply.status(), 0);
      exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
    }
  }

  private record Reply(int status, String body) {}
}
