package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.expect;

import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

@ExtendWith(SampleServer.class)
class ParametersTest {
  private static final String RUN = "/api/v1/sql";

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT $2, $1, $2 || '$1?' => [-5, "it's -- $1 ?"] => ["it's -- $1 ?", -5, "it's -- $1 ?$1?"]
          SELECT ?, ? a, 1 - ?, ?::int, ? IS NULL => [true, 1.5, -2, "7", null] => [true, 1.5, 3, 7, true]
          SELECT ?::text, ?::text, ? > 1 => [9007199254740993, 0.12345678901234567891, 1e300] => ["9007199254740993", "0.12345678901234567891", true]
          SELECT count(*) FROM logs WHERE level = ? => ["x' OR '1' = '1"] => [0]
          SELECT id FROM logs ORDER BY id LIMIT ? OFFSET ? => [1, 7] => [7]
          SELECT id FROM logs WHERE id BETWEEN ? AND ? AND level NOT IN (?, ?) => [3, 3, "a", "b"] => [3]
          SELECT count(*) FROM logs WHERE id = ANY($1) OR id = ANY($2) => [[1, 2, -3], []] => [2]
          SELECT ? ? ?, j ? ? AND j ?| ?, j @> ? FROM (SELECT ? j) t => [{"a": 1}, "a", "k", ["x", "k"], {"k": [1]}, {"k": [2]}] => [true, true, false]
          SELECT count(*) FROM generate_series(?, ?, ?) => ["2026-01-01", "2026-01-02", "1 hour"] => [25]
          SELECT ?->>?, ?->? => [{"a": "b"}, "a", "[4, 5]", -1] => ["b", "5"]
          SELECT (TIMESTAMP ? + INTERVAL ? HOUR) AT TIME ZONE ? t => ["2026-01-01", 2, "Asia/Tokyo"] => ["2026-01-01T11:00:00.000000Z"]
          """)
  void bindsValuesAsValues(String sql, String params, String row, TestServer server) {
    JsonNode answer = expect(200, post(server, RUN, sql, params, ""));

    assertThat(answer.at("/rows/0").values()).hasToString(row);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT $2 => [1] => column 8: There is no value for parameter 2: "params" has 1 value
          SELECT $0 => [1] => There is no value for parameter 0
          SELECT '?' => [1] => "params" has 1 value, but the query takes 0
          SELECT $1, ? => [1, 2] => cannot have both
          SELECT ?, $2 => [1, 2] => cannot have both
          SELECT id FROM logs ORDER BY $1 DESC => [1] => cannot choose a column
          SELECT count(*) FROM logs GROUP BY ? => ["level"] => cannot choose a column
          SELECT * FROM $1 => ["logs"] => Syntax error at "$1"
          SELECT $1 => ["\\ud800"] => half of a surrogate pair
          SELECT $1 => {"1": 1} => The value of "params" has the wrong type
          """)
  void refuses(String sql, String params, String message, TestServer server) {
    assertThat(expect(400, post(server, RUN, sql, params, "")).get("error").asString())
        .contains(message);
  }

  @Test
  void countsAValueAtEachUseAgainstTheLimitOnText(TestServer server) {
    String params = "[\"" + "x".repeat(400_000) + "\"]";

    assertThat(expect(413, post(server, RUN, "SELECT $1, $1, $1", params, "")).toString())
        .contains("counted at each use");
  }

  @Test
  void prunesAndSearchesAsWithLiteralsInEveryKindOfRequest(TestServer server) {
    String sql = "SELECT id FROM logs WHERE timestamp < $1 AND id = ANY($2) AND search($3)";
    String params = "[\"2026-03-01T05:00:00Z\", [1, 2, 3, 4, 5, 6, 7, 8, 300], \"disk\"]";
    JsonNode literal =
        server.sql(
            "SELECT id FROM logs WHERE timestamp < '2026-03-01T05:00:00Z'"
                + " AND id IN (1, 2, 3, 4, 5, 6, 7, 8, 300) AND search('disk')");

    assertThat(literal.at("/cost/files_to_scan").asInt()).isOne();
    assertThat(expect(200, post(server, RUN, sql, params, "")).get("rows"))
        .isNotEmpty()
        .isEqualTo(literal.get("rows"));
    assertThat(expect(200, post(server, RUN, sql, params, ", \"dry_run\": true")).get("cost"))
        .isEqualTo(literal.get("cost"));
    assertThat(expect(200, post(server, RUN + "/explain", sql, params, "")).get("cost"))
        .isEqualTo(literal.get("cost"));
  }

  @Test
  void aJobKeepsEveryDigit(TestServer server) {
    String params = "[1700000000.123456789012,null]";
    JsonNode job =
        expect(
            202, post(server, RUN, "SELECT ?::text t, ? n", params, ", \"priority\": \"batch\""));
    String result = server.queryUrl() + job.get("result_url").asString();
    await().until(() -> TestServer.get(result).statusCode() == 200);

    assertThat(expect(200, TestServer.get(result)).get("rows"))
        .hasToString("[{\"t\":\"1700000000.123456789012\",\"n\":null}]");
  }

  private static HttpResponse<String> post(
      TestServer server, String path, String sql, String params, String more) {
    String query = TestServer.JSON.writeValueAsString(sql);
    return server.postQuery(path, "{\"query\": " + query + ", \"params\": " + params + more + "}");
  }
}
