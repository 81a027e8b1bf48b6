package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.testing.GatheredFiles;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Runs jobs on the Trino that .ci/trino starts, against the embedded engine's answers. */
@Tag("services")
@EnabledIfEnvironmentVariable(
    named = "SIGLAKE_TEST_TRINO",
    matches = ".+",
    disabledReason = "SIGLAKE_TEST_TRINO must name a Trino; .ci/service-tests sets it")
class TrinoTest {
  private static final String TRINO = System.getenv("SIGLAKE_TEST_TRINO");
  private static final String ENDLESS =
      "SELECT sum(a.value * b.value % (c.value + 1)) FROM logs a, logs b, logs c, logs d, logs e";

  private static final Map<String, JsonNode> ANSWERS_BY_TENANT = new HashMap<>();

  @TempDir static Path directory;

  private static Services services;
  private static TestServer server;
  private static TrinoJobs jobs;

  @BeforeAll
  static void start() throws IOException {
    services = new Services("trino");
    eventually().ignoreExceptions().until(() -> !trino("/v1/info").get("starting").asBoolean());
    askAsTenants();
    try (TestServer merging = TestServer.start(directory, services.flags(GatheredFiles.FLAGS))) {
      GatheredFiles.load(merging, "logs-pods-default");
    }
    try (TestServer before = TestServer.start(directory, services.flags())) {
      before.bulkCommitted("events", events(0));
      before.bulkCommitted("events", events(1));
    }
    server =
        TestServer.start(
            directory,
            services.flags(
                "--trino-url=" + TRINO,
                "--promote-attr=status:status:int",
                "--merge-quiet-secs=1",
                "--audit-flush-secs=1",
                "--commit-max-age-secs=3600"));
    jobs = new TrinoJobs(server);
    server.createIndex(SampleLogs.LOGS_CONFIG);
    server.createIndex(SampleLogs.SERVICES_CONFIG);
    server.bulkCommitted("logs", SampleLogs.logs());
    server.bulkCommitted("services", SampleLogs.SERVICES);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  static List<String> queries() {
    return Stream.concat(
            DifferentialTest.queries().stream().map(query -> (String) query.get()[0]),
            CaseFiles.lines("trino.sql").stream())
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("queries")
  void answersAsTheEmbeddedEngineOrRefusesByName(String sql) {
    Optional<String> cause =
        CaseFiles.pairs("trino-refusals.txt")
            .filter(pair -> sql.startsWith((String) pair.get()[0]))
            .map(pair -> (String) pair.get()[1])
            .findFirst();
    if (cause.isPresent()) {
      assertThat(jobs.run(sql).path("error").asString(""))
          .contains("Not supported on Trino: " + cause.get());
    } else {
      assertSameAnswer(sql);
    }
  }

  @Test
  void readsAMergedAndPromotedFileOfSeveralRowGroups() {
    eventually()
        .until(
            () ->
                server.sql("SELECT raw FROM events LIMIT 1").at("/cost/files_considered").asInt()
                        == 1
                    && !jobs.run("SELECT max(status) FROM events").has("error"));

    assertThat(assertSameAnswer("SELECT * FROM events")).hasSize(20_000);
    assertThat(assertSameAnswer("SELECT raw FROM events WHERE status = 503")).hasSize(5_000);
    assertThat(assertSameAnswer("SELECT raw FROM events WHERE search('19999')")).hasSize(1);
    assertSameAnswer("SELECT attr_get(attributes, 'status'), count(*) FROM events GROUP BY 1");
  }

  @Test
  void readsGatheredFilesWithEqualRows() {
    assertThat(assertSameAnswer("SELECT * FROM \"logs-pods-default\"")).hasSize(GatheredFiles.ROWS);
    assertThat(assertSameAnswer("SELECT * FROM \"logs-pods-default\" WHERE source = 'service-3'"))
        .isNotEmpty();
  }

  @Test
  void waitsForUncommittedRowsUnlessItMayLeaveThemOutAndSaySo() {
    server.createIndex(SampleLogs.SERVICES_CONFIG.replace("services", "fresh"));
    assertSameAnswer("SELECT * FROM fresh");
    server.bulkCommitted("fresh", SampleLogs.SERVICES.subList(0, 1));
    server.bulk("fresh", SampleLogs.SERVICES.subList(1, 4));

    JsonNode answer = jobs.run("SELECT count(*) AS n FROM fresh", Map.of("allow_partial", true));

    assertThat(server.number("SELECT count(*) FROM fresh")).isEqualTo(4);
    assertThat(answer.at("/rows/0/n").asInt()).isEqualTo(1);
    assertThat(answer.at("/cost/warnings/0").asString()).contains("committed rows alone");
    assertThat(answer.at("/stats/served_by").asString()).isEqualTo("trino");

    CompletableFuture<JsonNode> whole =
        CompletableFuture.supplyAsync(() -> jobs.run("SELECT count(*) AS n FROM fresh"));
    await().during(Duration.ofSeconds(2)).until(() -> !whole.isDone());
    server.bulkCommitted("fresh", SampleLogs.SERVICES.subList(0, 1));
    assertThat(whole.join().at("/rows/0/n").asInt()).isEqualTo(5);
    assertThat(whole.join().at("/cost/warnings")).isEmpty();
  }

  @Test
  void holdsToLimitsAndIsAudited() {
    JsonNode cut =
        jobs.run("SELECT id FROM logs", Map.of("limits", Map.of("max_rows_returned", 3)));
    JsonNode costly =
        jobs.run("SELECT id FROM logs", Map.of("limits", Map.of("max_rows_scanned", 3)));
    JsonNode slow = jobs.run(ENDLESS, Map.of("limits", Map.of("timeout_seconds", 2)));

    assertThat(cut.get("rows")).hasSize(3);
    assertThat(cut.get("truncated").asBoolean()).isTrue();
    assertThat(costly.get("error").asString()).contains("max_rows_scanned is 3");
    assertThat(slow.get("error").asString()).contains("time limit of 2 s");
    eventually().until(() -> trino("/v1/query?state=RUNNING").isEmpty());
    eventually()
        .until(
            () -> server.number("SELECT count(*) FROM query_audit WHERE status = 'timeout'") == 1);
  }

  @Test
  void cancellingAJobStopsItsQuery() {
    JsonNode job = TestServer.expect(202, jobs.submit(ENDLESS, Map.of()));
    eventually().until(() -> !trino("/v1/query?state=RUNNING").isEmpty());

    TestServer.send("DELETE", server.queryUrl() + job.get("status_url").asString(), new byte[0]);

    eventually().until(() -> trino("/v1/query?state=RUNNING").isEmpty());
  }

  private static void askAsTenants() throws IOException {
    List<String> ids = List.of("acme", "Acme", "information_schema");
    List<Map<String, String>> tokens =
        ids.stream()
            .map(id -> Map.of("token", "secret-token-of-" + id, "subject", id, "tenant", id))
            .toList();
    Path file =
        Files.write(directory.resolve("tokens.json"), TestServer.JSON.writeValueAsBytes(tokens));

    try (TestServer guarded =
        TestServer.start(
            directory, services.flags("--trino-url=" + TRINO, "--auth-tokens-file=" + file))) {
      for (String id : ids) {
        String[] bearer = {"Authorization", "Bearer secret-token-of-" + id};
        String row = TestServer.bulkBody(List.of("{\"message\":\"of " + id + "\"}"));
        TestServer.expect(200, guarded.postIngest("/events/_bulk?commit=force", row, bearer));
      }
      for (String id : ids) {
        ANSWERS_BY_TENANT.put(
            id,
            new TrinoJobs(guarded, "Authorization", "Bearer secret-token-of-" + id)
                .run("SELECT raw FROM events"));
      }
    }
  }

  @Test
  void tenantsThatDifferInCaseStayApart() {
    assertThat(ANSWERS_BY_TENANT.get("acme").findValuesAsString("raw")).containsExactly("of acme");
    assertThat(ANSWERS_BY_TENANT.get("Acme").get("error").asString())
        .contains("the tenant id \"Acme\"");
    assertThat(ANSWERS_BY_TENANT.get("information_schema").get("error").asString())
        .contains("the tenant id");
  }

  private static JsonNode assertSameAnswer(String sql) {
    JsonNode expected = server.sql(sql);
    JsonNode actual = jobs.run(sql);

    assertThat(actual.path("error").asString("")).isEmpty();
    assertThat(actual.get("columns")).isEqualTo(expected.get("columns"));
    assertThat(rows(actual, sql)).isEqualTo(rows(expected, sql));
    return actual.get("rows");
  }

  private static List<String> rows(JsonNode answer, String sql) {
    Stream<String> rows = answer.get("rows").valueStream().map(DifferentialTest::comparable);
    return (DifferentialTest.isOrdered(sql) ? rows : rows.sorted()).toList();
  }

  private static List<String> events(int batch) {
    String document =
        "{\"@timestamp\":\"2026-10-01T12:00:00.%06dZ\",\"message\":\"支付 %1$d\",\"status\":%d}";
    return IntStream.range(batch * 10_000, batch * 10_000 + 10_000)
        .mapToObj(n -> document.formatted(n, 500 + n % 4))
        .toList();
  }

  private static JsonNode trino(String path) {
    return TestServer.expect(200, TestServer.get(TRINO + path, "X-Trino-User", "siglake"));
  }

  private static ConditionFactory eventually() {
    return await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(500));
  }
}
