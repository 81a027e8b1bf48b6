package org.siglake.sqlapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.sqlapi.Tenants.ENDLESS;
import static org.siglake.sqlapi.Tenants.audit;
import static org.siglake.sqlapi.Tenants.awaitMetric;
import static org.siglake.sqlapi.Tenants.call;
import static org.siglake.sqlapi.Tenants.numbers;
import static org.siglake.sqlapi.Tenants.patiently;
import static org.siglake.sqlapi.Tenants.post;
import static org.siglake.sqlapi.Tenants.start;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Batch jobs, through HTTP. */
class JobsTest {
  private static final String RUNNING = "siglake_query_jobs_running";

  @TempDir static Path directory;
  private static TestServer server;

  @BeforeAll
  static void startServer() throws IOException {
    server = start(directory, "--max-rows=3", "--max-tenant-jobs=2");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void givesItsResultInItsFormatToItsTenantAlone() {
    String sql = "/* mine */ SELECT n FROM " + numbers(1) + " ORDER BY n";
    JsonNode accepted = expect(202, post(server, "a", sql, "priority", "batch", "format", "csv"));
    String job = accepted.get("status_url").asString();
    String capped = submit("a", sql);

    assertThat(accepted.propertyNames())
        .containsExactlyInAnyOrder("job_id", "status_url", "result_url", "priority");
    assertThat(awaitStatus("a", job, "succeeded").get("row_count").asInt()).isEqualTo(10);
    assertThat(get("a", accepted.get("result_url").asString()).body())
        .isEqualTo("n\n0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n");
    awaitStatus("a", capped, "succeeded");
    assertThat(expect(200, get("a", capped + "/result")).get("max_rows").asInt()).isEqualTo(3);
    expect(404, get("b", job));
    expect(404, get("b", job + "/result"));
    expect(404, call(server, "b", "DELETE", job, ""));
    expect(409, call(server, "a", "DELETE", job, ""));
    expect(404, get("a", "/api/v1/jobs/nope"));
    assertThat(audit(server, "a", "/* mine", 2).findValuesAsString("priority"))
        .containsOnly("batch");
  }

  @Test
  void saysWhyItHasNoResult() {
    expect(400, post(server, "a", "SELECT nope", "priority", "batch"));
    String failing = submit("a", "SELECT 'x'::int");
    String slow =
        expect(
                202,
                post(
                    server,
                    "b",
                    ENDLESS,
                    "priority",
                    "batch",
                    "limits",
                    Map.of("timeout_seconds", 1)))
            .get("status_url")
            .asString();

    assertThat(awaitStatus("a", failing, "failed").get("error").asString())
        .contains("Could not convert");
    assertThat(expect(409, get("a", failing + "/result")).get("error").asString())
        .contains("Could not convert");
    assertThat(awaitStatus("b", slow, "timeout").get("error").asString())
        .contains("time limit of 1 s");
  }

  @Test
  void theInformationSchemaListsTheCallersTablesAlone() {
    String index =
        """
        {"index_id": "secret", "doc_mapping": {"timestamp_field": "t",
          "field_mappings": [{"name": "t", "type": "datetime", "required": true}]}}""";
    expect(201, call(server, "a", "POST", "/api/v1/indexes", index));

    for (String view : List.of("tables", "columns")) {
      String sql = "SELECT 1 FROM information_schema." + view + " WHERE table_name = 'secret'";
      assertThat(expect(200, post(server, "a", sql)).get("rows")).isNotEmpty();
      assertThat(expect(200, post(server, "b", sql)).get("rows")).isEmpty();
    }
  }

  @Test
  void theAuditShowsTheValuesOfParameters() {
    String sql = "/* bound */ SELECT ?, ?";
    expect(202, post(server, "b", sql, "priority", "batch", "params", List.of("ann", 7)));

    assertThat(Tenants.audit(server, "b", "/* bound */", 1).findValuesAsString("query"))
        .containsExactly(sql + "\n-- params: [\"ann\",7]");
  }

  @Test
  void oneTenantsJobsLeaveRoomForOtherJobsAndForQueries() {
    String running = submit("a", "/* hog */" + ENDLESS);
    awaitStatus("a", running, "running");
    String pending = submit("a", "/* hog */" + ENDLESS);

    expect(429, post(server, "a", "SELECT 1", "priority", "batch"));
    awaitStatus("b", submit("b", "SELECT 1"), "succeeded");
    expect(200, post(server, "a", "SELECT 1"));
    assertThat(expect(409, get("a", pending + "/result")).get("error").asString())
        .contains("pending");

    for (String job : List.of(pending, running, running)) {
      assertThat(expect(200, call(server, "a", "DELETE", job, "")).get("status").asString())
          .isEqualTo("cancelled");
    }
    awaitMetric(server, RUNNING, 0);
    assertThat(audit(server, "a", "/* hog", 2).findValuesAsString("status"))
        .containsOnly("cancelled");
  }

  @Test
  void aJobWhoseServerDiedRunsOnceMoreAndNoMore() throws SQLException {
    String once = submit("a", "SELECT 1");
    String twice = submit("b", "SELECT 1");
    awaitStatus("a", once, "succeeded");
    awaitStatus("b", twice, "succeeded");

    leaveAsADeadServerWould(once, 0);
    leaveAsADeadServerWould(twice, 1);

    awaitStatus("a", once, "succeeded");
    expect(200, get("a", once + "/result"));
    assertThat(awaitStatus("b", twice, "failed").get("error").asString()).contains("died twice");
  }

  @Test
  void outlivesItsServerIsCancelledFromAnotherAndExpires(@TempDir Path own) throws IOException {
    String done;
    String endless;
    try (TestServer first = start(own)) {
      done = submit(first, "a", "SELECT 7 AS n");
      awaitStatus(first, "a", done, "succeeded");
      endless = submit(first, "a", ENDLESS);
      awaitStatus(first, "a", endless, "running");
    }
    try (TestServer second = start(own)) {
      assertThat(
              expect(200, call(second, "a", "GET", done + "/result", "")).at("/rows/0/n").asInt())
          .isEqualTo(7);
      assertThat(resultFiles(own)).hasSize(1);
      awaitMetric(second, RUNNING, 1);

      try (TestServer third = start(own, "--job-retention-secs=1")) {
        expect(200, call(third, "a", "DELETE", endless, ""));
        awaitMetric(second, RUNNING, 0);
        patiently().until(() -> call(second, "a", "GET", done, "").statusCode() == 404);
        assertThat(resultFiles(own)).isEmpty();
      }
    }
  }

  private static List<Path> resultFiles(Path data) throws IOException {
    try (Stream<Path> files = Files.list(data.resolve("warehouse/_siglake/jobs-v1/a"))) {
      return files.toList();
    }
  }

  private static void leaveAsADeadServerWould(String job, int losses) throws SQLException {
    try (Connection catalog =
            DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("catalog.db"));
        PreparedStatement update =
            catalog.prepareStatement(
                "UPDATE siglake_jobs_v1 SET status = 'running', updated_us = 1, losses = ? WHERE id = ?")) {
      update.setInt(1, losses);
      update.setString(2, job.substring(job.lastIndexOf('/') + 1));
      assertThat(update.executeUpdate()).isEqualTo(1);
    }
  }

  private static HttpResponse<String> get(String tenant, String path) {
    return call(server, tenant, "GET", path, "");
  }

  private static String submit(String tenant, String sql) {
    return submit(server, tenant, sql);
  }

  private static String submit(TestServer target, String tenant, String sql) {
    return expect(202, post(target, tenant, sql, "priority", "batch")).get("status_url").asString();
  }

  private static JsonNode awaitStatus(String tenant, String job, String status) {
    return awaitStatus(server, tenant, job, status);
  }

  private static JsonNode awaitStatus(TestServer target, String tenant, String job, String status) {
    return patiently()
        .until(
            () -> expect(200, call(target, tenant, "GET", job, "")),
            view -> view.get("status").asString().equals(status));
  }
}
