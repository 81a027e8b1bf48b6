package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.TestServer;

/** Outside a subquery, a field finds every row that it finds inside, or the query is refused. */
@ExtendWith(SampleServer.class)
class SearchOutsideSubqueryTest {
  @BeforeAll
  static void fill(TestServer server) {
    server.createIndex("{\"index_id\": \"plain\"}");
    server.bulkCommitted(
        "plain",
        List.of(
            "{\"message\":\"ERROR disk full\",\"status\":500}", "{\"message\":\"all is well\"}"));
    server.createIndex(
        """
        {"index_id": "mapped", "doc_mapping": {"timestamp_field": "at",
          "field_mappings": [
            {"name": "at", "type": "datetime", "required": true},
            {"name": "text", "type": "text"},
            {"name": "status", "type": "long"}],
          "default_search_fields": ["text"]}}
        """);
    server.bulk("mapped", List.of("{\"text\":\"ERROR no route\",\"status\":500,\"zone\":\"b\"}"));
  }

  @ParameterizedTest(name = "{1} on {0}")
  @CsvSource(
      delimiterString = " | ",
      quoteCharacter = '`',
      textBlock =
          """
      (SELECT * FROM plain UNION ALL SELECT * FROM plain) | level:error | 2
      (SELECT * FROM plain UNION ALL SELECT * FROM plain) | -level:error -level:warn | 2
      (SELECT * FROM plain UNION ALL (SELECT * FROM plain LIMIT 5) UNION ALL SELECT * FROM plain) | level:error | 3
      (SELECT * FROM plain UNION ALL SELECT * FROM plain ORDER BY timestamp LIMIT 9) | level:error | 2
      (WITH p AS (SELECT * FROM plain) SELECT * FROM p UNION ALL SELECT * FROM p) | level:error | 2
      (SELECT attributes FROM plain UNION ALL SELECT attributes FROM mapped) AS u (attributes) | level:error | 2
      (SELECT raw, attributes FROM plain UNION ALL SELECT text, attributes FROM mapped) | zone: b | 1
      (SELECT * FROM plain) AS p CROSS JOIN (SELECT 1 AS one) AS o | level:error | 1
      (SELECT DISTINCT attributes, detected_level FROM plain) | level:error | 1
      (SELECT 'error' AS level FROM plain UNION ALL SELECT 'error') | level:error | 3
      (SELECT raw FROM plain) | message:disk | 1
      (SELECT text FROM mapped) | Status: 500 OR route | 1
      (SELECT raw FROM plain) | db-1:9000 OR disk | 1
      """)
  void finds(String from, String search, long rows, TestServer server) {
    assertThat(server.number(count(from, search))).isEqualTo(rows);
  }

  @ParameterizedTest(name = "{1} on {0}")
  @CsvSource(
      delimiterString = " | ",
      quoteCharacter = '`',
      textBlock =
          """
      (SELECT * FROM plain UNION SELECT * FROM plain) | level:error | detected_level
      (SELECT DISTINCT * FROM plain) | level:error | detected_level
      (SELECT attributes FROM plain GROUP BY 1) | level:error | detected_level
      (WITH RECURSIVE r AS (SELECT attributes FROM plain UNION ALL SELECT attributes FROM r WHERE false) SELECT * FROM r) | level:error | detected_level
      (SELECT attributes FROM plain) | message:disk | raw
      (SELECT raw FROM plain) | status:500 | attributes
      (SELECT raw FROM plain) | level:error | attributes
      (SELECT text FROM mapped) | status:500 | status
      (SELECT text FROM mapped) | status = 500 | status
      (SELECT text, attributes FROM mapped) | status:500 | status
      (SELECT raw FROM plain) | status: 500 | attributes
      (SELECT * FROM plain) | detected_level:error | detected_level
      (SELECT attributes FROM plain UNION ALL SELECT attributes FROM mapped) | status:500 | status
      """)
  void namesTheColumnThatIsMissing(String from, String search, String column, TestServer server) {
    String body = TestServer.JSON.writeValueAsString(Map.of("query", count(from, search)));
    HttpResponse<String> answer = server.postQuery("/api/v1/sql", body);

    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(TestServer.JSON.readTree(answer.body()).get("error").asString())
        .contains("the column \"" + column + "\", which is out of sight");
  }

  private static String count(String from, String search) {
    return "SELECT count(*) FROM %s WHERE search('%s')".formatted(from, search);
  }
}
