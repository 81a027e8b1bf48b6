package org.siglake.retention;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.Commands;
import org.siglake.testing.ManualServer;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Delete tasks and retention between tenants, scopes and processes. */
class SeparateRolesTest {
  private static final String TOKENS =
      """
      [{"token": "acme-admin", "subject": "a", "tenant": "acme", "scopes": ["siglake:ingest", "siglake:query", "siglake:admin"]},
       {"token": "acme-reader", "subject": "r", "tenant": "acme", "scopes": ["siglake:query"]},
       {"token": "other-admin", "subject": "o", "tenant": "other", "scopes": ["siglake:ingest", "siglake:query", "siglake:admin"]}]
      """;

  @Test
  void onlyATenantsAdminDeletesAndOnlyItsOwnRows(@TempDir Path directory) throws IOException {
    Path tokens = Files.writeString(directory.resolve("tokens.json"), TOKENS);
    Path data = directory.resolve("data");
    try (TestServer server =
        ManualServer.start(
            data, "--auth-tokens-file=" + tokens, "--require-scopes", "--wal-max-events=1")) {
      String rows = TestServer.bulkBody(List.of("{\"message\":\"a\"}", "{\"message\":\"b\"}"));
      expect(200, server.postIngest("/events/_bulk", rows, "Authorization", "Bearer acme-admin"));
      expect(200, server.postIngest("/events/_bulk", rows, "Authorization", "Bearer other-admin"));
      String request = "{\"index_id\": \"events\", \"predicate_sql\": \"raw = 'a'\"}";

      expect(403, call(server, "acme-reader", "POST", "delete-tasks", request));
      String task =
          "delete-tasks/"
              + expect(201, call(server, "acme-admin", "POST", "delete-tasks", request))
                  .get("task_id")
                  .asString();
      expect(403, call(server, "acme-reader", "GET", task, ""));
      expect(404, call(server, "other-admin", "GET", task, ""));
      assertThat(expect(200, call(server, "other-admin", "GET", "delete-tasks", ""))).isEmpty();
      Commands.run(List.of("compactor", "--once", "--data-dir=" + data));

      assertThat(expect(200, call(server, "acme-admin", "GET", task, "")).get("state").asString())
          .isEqualTo("done");
      String query = "{\"query\": \"SELECT raw FROM events\"}";
      assertThat(expect(200, call(server, "acme-admin", "POST", "sql", query)).get("rows"))
          .hasToString("[{\"raw\":\"b\"}]");
      assertThat(expect(200, call(server, "other-admin", "POST", "sql", query)).get("rows"))
          .hasSize(2);
    }
  }

  @Test
  void sizeLimitSpansTenantsWhoLearnNothingOfEachOthersNames(@TempDir Path directory)
      throws IOException {
    Path tokens = Files.writeString(directory.resolve("tokens.json"), TOKENS);
    String data = "--data-dir=" + directory.resolve("data");
    String wal = "--wal=" + directory.resolve("wal");
    try (ManualServer server =
        ManualServer.start(
            directory.resolve("data"), wal, "--auth-tokens-file=" + tokens, "--require-scopes")) {
      send(server, "acme-admin", "logstash-public", "2020-01-02");
      send(server, "other-admin", "logstash-secret", "2020-01-01");
      server.drain();

      expect(403, call(server, "acme-reader", "GET", "storage", ""));
      JsonNode report = expect(200, call(server, "acme-admin", "GET", "storage", ""));
      assertThat(report.toString()).contains("logstash-public").doesNotContain("secret");
      assertThat(report.at("/directory/parts/wal_committed").asLong()).isZero();
      assertThat(report.at("/elsewhere/0/parts/wal_committed").asLong()).isPositive();
      long live = report.at("/directory/parts/live_data").asLong();
      String limit = "--max-stored-bytes=" + (live - 1);

      assertThat(Commands.run(List.of("compactor", "--once", data, wal, limit)))
          .contains("other/logstash-secret: 1 rows")
          .doesNotContain("acme");
      expect(200, call(server, "acme-admin", "GET", "indexes/logstash-public", ""));
      expect(404, call(server, "other-admin", "GET", "indexes/logstash-secret", ""));
    }
  }

  @Test
  void compactorSweepsByItselfButRefusesAnotherWarehouse(@TempDir Path data) {
    try (TestServer server =
        TestServer.startRole(
            "ingest-server",
            data,
            "--with-compactor",
            "--default-retention=30d",
            "--cleanup-grace-secs=2",
            "--query-timeout-secs=1",
            "--batch-timeout-secs=1")) {
      server.bulkCommitted("events", List.of("{\"@timestamp\":\"2020-01-01T00:00:00Z\"}"));
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> server.metric("siglake_retention_expired_rows_total") == 1);
    }

    assertThatThrownBy(() -> TestServer.start(data, "--warehouse=" + data.resolve("empty")).close())
        .hasMessageContainingAll("none of the catalog's 1 table", "--warehouse", "COMPOSE_FILE");
  }

  private static void send(TestServer server, String token, String index, String day) {
    String row = TestServer.bulkBody(List.of("{\"@timestamp\":\"%sT00:00:00Z\"}".formatted(day)));
    expect(200, server.postIngest("/" + index + "/_bulk", row, "Authorization", "Bearer " + token));
  }

  private static HttpResponse<String> call(
      TestServer server, String token, String method, String path, String body) {
    return TestServer.send(
        method,
        server.queryUrl() + "/api/v1/" + path,
        body.getBytes(UTF_8),
        "Authorization",
        "Bearer " + token,
        "Content-Type",
        "application/json");
  }
}
