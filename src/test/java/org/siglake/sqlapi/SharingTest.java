package org.siglake.sqlapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.sqlapi.Tenants.ENDLESS;
import static org.siglake.sqlapi.Tenants.audit;
import static org.siglake.sqlapi.Tenants.awaitMetric;
import static org.siglake.sqlapi.Tenants.body;
import static org.siglake.sqlapi.Tenants.call;
import static org.siglake.sqlapi.Tenants.numbers;
import static org.siglake.sqlapi.Tenants.open;
import static org.siglake.sqlapi.Tenants.patiently;
import static org.siglake.sqlapi.Tenants.post;
import static org.siglake.sqlapi.Tenants.request;
import static org.siglake.sqlapi.Tenants.start;
import static org.siglake.testing.TestServer.expect;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.TestServer;

/** Streams, the queue, cancellation and the audit, on a server that two tenants share. */
class SharingTest {
  private static final String RUNNING = "siglake_query_running";
  private static final String WAITING = "siglake_query_waiting";

  private static TestServer server;

  @BeforeAll
  static void startServer(@TempDir Path directory) throws IOException {
    server =
        start(
            directory,
            "--max-rows=3",
            "--max-running-queries=2",
            "--max-open-queries=4",
            "--max-result-bytes=10KiB",
            "--max-spill-bytes=1MiB",
            "--memory-limit=768MiB",
            "--query-timeout-secs=600");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void streamsEveryRowPastTheRowCap() {
    HttpResponse<String> answer =
        post(server, "a", "SELECT n FROM " + numbers(5) + " ORDER BY n", "format", "ndjson");

    assertThat(answer.headers().firstValue("Content-Type")).contains("application/x-ndjson");
    assertThat(answer.headers().firstValue("x-siglake-warnings")).contains("0");
    assertThat(answer.body())
        .isEqualTo(
            IntStream.range(0, 100_000)
                .mapToObj(n -> "{\"n\":" + n + "}\n")
                .collect(Collectors.joining()));
  }

  @Test
  void csvKeepsDigitsAndLetsNoFormulaRun() {
    String sql =
        """
        SELECT 9007199254740993 AS "=big", -5 AS n, '=1+1' AS a, '@x' AS b, '-2+3' AS c, '' AS empty,
          NULL AS nothing, 'é,"q"' || chr(10) AS d, ARRAY[1, 2] AS list""";

    assertThat(post(server, "a", sql, "format", "csv").body())
        .isEqualTo(
            """
            '=big,n,a,b,c,empty,nothing,d,list
            9007199254740993,-5,'=1+1,'@x,'-2+3,"",,"é,""q""
            ","[1,2]"
            """);
    assertThat(post(server, "a", "SELECT raw FROM events", "format", "csv").body())
        .isEqualTo("raw\n");
    assertThat(post(server, "a", "SELECT raw FROM events", "format", "ndjson").body()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"ndjson, '{\"error\":\"At line 1'", "csv, '\"error 400: At line 1'"})
  void aStreamThatFailsMidwayEndsWithItsErrorAndNoLastChunk(String format, String error)
      throws IOException {
    String sql =
        "SELECT n, CAST(CASE WHEN i < 600000 THEN '1' ELSE 'x' END AS int) AS v FROM"
            + " (SELECT n, row_number() OVER () AS i FROM "
            + numbers(6)
            + ") t";

    try (Socket client = open(server, "a", sql, "format", format)) {
      String wire = new String(client.getInputStream().readAllBytes(), UTF_8);

      assertThat(wire.substring(0, 300)).startsWith("HTTP/1.1 200").contains("chunked");
      assertThat(wire.substring(wire.length() - 400)).contains(error).doesNotEndWith("0\r\n\r\n");
    }
  }

  @Test
  void aStreamThatFailsAtOnceGetsItsStatus() {
    assertThat(
            expect(400, post(server, "a", "SELECT 'x'::int", "format", "csv")).get("line").asInt())
        .isEqualTo(1);
  }

  @Test
  void aClientThatStopsReadingLosesItsSlotAtTheTimeLimit() throws IOException {
    String sql = "/* stalled */ SELECT n FROM " + numbers(10);
    try (Socket client =
        open(server, "a", sql, "format", "ndjson", "limits", Map.of("timeout_seconds", 2))) {
      assertThat(client.getInputStream().read()).isEqualTo('H');

      // The tenant has one slot, so this runs only once the stream has given it up.
      expect(200, post(server, "a", "SELECT 1", "limits", Map.of("timeout_seconds", 30)));
    }
    assertThat(audit(server, "a", "/* stalled", 1).at("/0/status").asString())
        .isIn("timeout", "cancelled");
  }

  @ParameterizedTest
  @ValueSource(strings = {"records", "ndjson"})
  void stopsTheWorkOfAClientThatLeavesBeforeTheFirstByte(String format) throws IOException {
    String comment = "/* left " + format + " */";
    try (Socket client = open(server, "b", comment + ENDLESS, "format", format)) {
      awaitMetric(server, RUNNING, 1);
      assertThat(client.getInputStream().available()).isZero();
    }

    awaitMetric(server, RUNNING, 0);
    assertThat(audit(server, "b", comment, 1).at("/0/status").asString()).isEqualTo("cancelled");
  }

  @Test
  void stopsAStreamThatFindsNoMoreRowsWhenItsClientLeaves() throws IOException {
    String sql =
        "SELECT n FROM (SELECT n, row_number() OVER () AS i FROM "
            + numbers(12)
            + ") t WHERE i < 400000 OR n * i = -1";
    try (Socket client = open(server, "b", sql, "format", "csv")) {
      assertThat(client.getInputStream().readNBytes(500_000)).hasSize(500_000);
    }

    awaitMetric(server, RUNNING, 0);
  }

  @Test
  void aNextRequestOnTheConnectionIsNotTakenForItsEnd() throws IOException {
    try (Socket client = open(server, "b", ENDLESS, "limits", Map.of("timeout_seconds", 1))) {
      awaitMetric(server, RUNNING, 1);
      client.getOutputStream().write(request("b", body("SELECT 1")));

      BufferedReader answers =
          new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      assertThat(
              answers
                  .lines()
                  .filter(line -> line.startsWith("HTTP/1.1"))
                  .limit(2)
                  .map(String::strip)
                  .toList())
          .containsExactly("HTTP/1.1 504", "HTTP/1.1 200");
    }
  }

  @Test
  @SuppressWarnings("try")
  void oneTenantsLoadLeavesRoomForAnother() throws IOException {
    try (Socket first = open(server, "a", ENDLESS);
        Socket second = open(server, "a", ENDLESS)) {
      awaitMetric(server, WAITING, 1);

      HttpResponse<String> refused = post(server, "a", "/* crowded */ SELECT 1");

      assertThat(expect(429, refused).get("error").asString()).contains("--max-open-queries");
      assertThat(refused.headers().firstValue("Retry-After")).isPresent();
      expect(200, post(server, "b", "SELECT 1"));
    }
    awaitMetric(server, WAITING, 0);
    awaitMetric(server, RUNNING, 0);
    assertThat(audit(server, "a", "/* crowded", 1).at("/0/status").asString()).isEqualTo("refused");
  }

  @Test
  void boundsSpillAndStoredAnswers() {
    String wide = "SELECT repeat('x', 200) || n AS text FROM " + numbers(6);

    assertThat(
            expect(503, post(server, "a", wide + " ORDER BY 1 DESC", "format", "csv"))
                .get("error")
                .asString())
        .contains("--max-spill-bytes");
    assertThat(
            expect(413, post(server, "a", "SELECT repeat('x', 9000), repeat('y', 9000)"))
                .get("error")
                .asString())
        .contains("--max-result-bytes");
  }

  @Test
  void auditsEveryEndingUnderItsOwnTenant() {
    post(server, "a", "/* seen */ SELECT n FROM " + numbers(1));
    post(server, "a", "/* seen */ SELECT nope");
    post(server, "a", "/* seen */ SELECT 1", "limits", Map.of("nope", 1));
    post(
        server,
        "a",
        "/* seen */" + ENDLESS,
        "limits",
        Map.of("timeout_seconds", 1),
        "format",
        "csv");
    post(server, "a", "/* seen */ SELECT 1", "dry_run", true);
    call(server, "a", "POST", "/api/v1/sql/explain", "/* seen */ not JSON");
    post(server, "b", "/* seen */ SELECT 2");
    String sql =
        """
        SELECT subject, email, endpoint, format, priority, status, complexity, truncated, left(error, 13) AS error
        FROM query_audit WHERE starts_with(query, '/* seen') ORDER BY timestamp""";

    patiently()
        .untilAsserted(
            () ->
                assertThat(post(server, "a", sql, "format", "csv").body())
                    .endsWith(
                        """
                        error
                        user-a,,/api/v1/sql,records,interactive,succeeded,small,true,
                        user-a,,/api/v1/sql,records,interactive,failed,,false,"At line 1, co"
                        user-a,,/api/v1/sql,records,interactive,refused,,false,Unknown limit
                        user-a,,/api/v1/sql,csv,interactive,timeout,small,false,The query was
                        user-a,,/api/v1/sql,,interactive,succeeded,small,false,
                        user-a,,/api/v1/sql/explain,,interactive,refused,,false,The body is n
                        """));
    assertThat(audit(server, "b", "/* seen", 1).at("/0/subject").asString()).isEqualTo("user-b");
    String slowest =
        """
        SELECT query, avg(duration_ms) AS mean, max(estimated_bytes_scanned) AS bytes FROM query_audit
        WHERE timestamp >= now() - INTERVAL '24 hours' AND complexity IN ('small', 'huge') AND search('seen')
        GROUP BY query ORDER BY mean DESC LIMIT 1""";
    assertThat(expect(200, post(server, "a", slowest)).at("/rows/0/mean").asDouble())
        .isGreaterThanOrEqualTo(1000);
  }
}
