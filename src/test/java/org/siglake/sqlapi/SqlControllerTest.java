package org.siglake.sqlapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.FileTree;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest(flags = {"--max-rows=3", "--query-timeout-secs=3", "--commit-max-age-secs=3600"})
class SqlControllerTest {
  @Autowired private TestServer server;

  @BeforeAll
  static void start(@Autowired TestServer server) {
    server.bulkCommitted(
        "events",
        IntStream.rangeClosed(1, 4)
            .mapToObj(
                i ->
                    "{\"timestamp\":\"2026-03-01T00:00:00.00000000"
                        + i
                        + "Z\",\"message\":\"m"
                        + i
                        + "\"}")
            .toList());
  }

  @Test
  void answersWithRowsCostAndStats() {
    JsonNode answer = server.sql("SELECT timestamp, raw, NULL AS nothing FROM events LIMIT 1");

    assertThat(answer.propertyNames())
        .containsExactlyInAnyOrder("columns", "row_count", "rows", "truncated", "cost", "stats");
    assertThat(answer.get("rows"))
        .hasToString(
            "[{\"timestamp\":\"2026-03-01T00:00:00.000000Z\",\"raw\":\"m4\",\"nothing\":null}]");
    assertThat(answer.get("cost").toString().replaceFirst("[1-9]\\d+", "BYTES"))
        .isEqualTo(
            """
            {"estimated_bytes_scanned":BYTES,"estimated_rows_processed":1,\
            "estimated_runtime_seconds":0.0,"complexity_class":"small","exact":true,\
            "files_considered":1,"files_to_scan":1,"warnings":[]}\
            """);
    assertThat(answer.get("stats").toString().replaceFirst("[1-9]\\d+", "BYTES"))
        .isEqualTo(
            "{\"rows_scanned\":1,\"bytes_scanned\":BYTES,\"spill_bytes\":0,\"served_by\":\"scan\"}");
  }

  @Test
  void saysWhenAnAnswerIsCutAndOnlyThen() {
    JsonNode cut = server.sql("SELECT raw FROM events");
    JsonNode whole = server.sql("SELECT raw FROM events LIMIT 3");

    assertThat(cut.findValuesAsString("raw")).containsExactly("m4", "m3", "m2");
    assertThat(cut.get("truncated").asBoolean()).isTrue();
    assertThat(cut.get("max_rows").asInt()).isEqualTo(3);
    assertThat(whole.get("truncated").asBoolean()).isFalse();
  }

  @Test
  void leavesRowsInStoredOrderOnRequest() {
    String body =
        "{\"query\": \"SELECT raw FROM events\", \"default_order\": false, \"format\": \"records\"}";

    assertThat(
            TestServer.expect(200, server.postQuery("/api/v1/sql", body)).findValuesAsString("raw"))
        .containsExactly("m1", "m2", "m3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"application/x-www-form-urlencoded", "text/plain", "application/json"})
  void takesJsonWhateverItIsCalled(String contentType) {
    byte[] body = "{\"query\": \"SELECT '50% + é&=' AS v\"}".getBytes(UTF_8);

    HttpResponse<String> answer =
        TestServer.send(
            "POST", server.queryUrl() + "/api/v1/sql", body, "Content-Type", contentType);

    assertThat(TestServer.expect(200, answer).at("/rows/0/v").asString()).isEqualTo("50% + é&=");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                          | The body is not a JSON object.
          null                                        | The body is null.
          SELECT 1                                    | The body is not valid JSON.
          {}                                          | The body has no "query".
          {"sql": "SELECT 1"}                         | Unknown key "sql".
          {"query": ["SELECT 1"]}                     | The value of "query" has the wrong type.
          {"query": "SELECT 1", "format": "xml"}      | "format" cannot be xml: use records
          {"query": "SELECT 1", "priority": "high"}   | "priority" cannot be high
          {"query": "SELECT 1", "limits": 5}          | The value of "limits" has the wrong type.
          """)
  void refusesABodyItCannotHonour(String body, String message) {
    assertThat(
            TestServer.expect(400, server.postQuery("/api/v1/sql", body)).get("error").asString())
        .startsWith(message);
  }

  @Test
  void aDryRunGivesTheCostAndRunsNothing() {
    String failing = "SELECT raw::int FROM events";

    JsonNode answer = TestServer.expect(200, post(failing, "dry_run", true, "priority", "batch"));

    assertThat(answer.propertyNames()).containsExactly("cost");
    assertThat(answer.get("cost")).isEqualTo(server.sql("SELECT raw FROM events").get("cost"));
  }

  @Test
  void explainsAQueryWithoutNamingAFile() {
    String sql = "SELECT host, count(*) FROM events WHERE raw::int > 0 GROUP BY host";

    JsonNode answer =
        TestServer.expect(200, server.postQuery("/api/v1/sql/explain", Tenants.body(sql)));

    assertThat(answer.get("plan").asString())
        .containsPattern("(?s)GROUP_BY.*\\n +READ_PARQUET \\(rows: \\d+\\)");
    assertThat(answer.get("scans"))
        .hasToString(
            """
        [{"table":"events","files_considered":1,"files_to_scan":1,"file_rows":4,"max_buffered_rows":0}]""");
    assertThat(answer.at("/cost/estimated_rows_processed").asInt()).isEqualTo(4);
    assertThat(answer.toString()).doesNotContain(server.dataDirectory().toString());
    TestServer.expect(
        400, server.postQuery("/api/v1/sql/explain", Tenants.body("SELECT raw + 1 FROM events")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"max_rows_returned": 2}   | 200 | "row_count":2,"truncated":true,"max_rows":2
          {"max_rows_returned": 0}   | 200 | "rows":[],"row_count":0,"truncated":true
          {"max_rows_returned": 50}  | 200 | "max_rows":3
          {"max_rows_scanned": 4}    | 200 | "row_count":3
          {"max_rows_scanned": 3}    | 400 | up to 4 rows, and max_rows_scanned is 3
          {"max_bytes_scanned": 10}  | 400 | max_bytes_scanned is 10
          {"timeout_seconds": null}  | 200 | "row_count":3
          {"timeout_seconds": 0}     | 422 | must be a whole number from 1
          {"max_rows_scanned": 1.5}  | 422 | must be a whole number from 0
          {"max_rows_scanned": "4"}  | 422 | must be a whole number from 0
          {"max_rows": 1}            | 422 | Unknown limit
          """)
  void limitsOnlyEverLowerThoseOfTheServer(String limits, int status, String part) {
    HttpResponse<String> answer =
        post("SELECT raw FROM events", "limits", TestServer.JSON.readTree(limits));

    assertThat(answer.body()).contains(part);
    assertThat(answer.statusCode()).isEqualTo(status);
  }

  private HttpResponse<String> post(String sql, Object... more) {
    return server.postQuery("/api/v1/sql", Tenants.body(sql, more));
  }

  @Test
  void stopsAQueryAtTheTimeLimitAndGoesOn() {
    HttpResponse<String> answer = post(Tenants.ENDLESS, "limits", Map.of("timeout_seconds", 600));

    assertThat(TestServer.expect(504, answer).get("error").asString())
        .contains("time limit of 3 s");
    assertThat(server.number("SELECT count(*) FROM events")).isEqualTo(4);
  }

  @Test
  void leavesNoFileBehindALargeAnswer() {
    String large =
        "SELECT "
            + String.join(" || ", Collections.nCopies(30, "repeat(raw, 5000)"))
            + " FROM events";

    assertThat(server.column(large)).hasSize(3).allMatch(text -> text.length() == 300_000);
    await()
        .untilAsserted(
            () -> assertThat(FileTree.matching(server.dataDirectory(), "/answer-[^/]*")).isEmpty());
  }
}
