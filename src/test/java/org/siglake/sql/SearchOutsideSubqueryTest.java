package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.TestServer;

/** A field that a subquery does not return is found as it is inside, or the query is refused. */
@ExtendWith(SampleServer.class)
class SearchOutsideSubqueryTest {
  @BeforeAll
  static void fill(TestServer server) {
    server.createIndex("{\"index_id\": \"sub_plain\"}");
    server.bulkCommitted(
        "sub_plain",
        List.of(
            "{\"message\":\"ERROR disk full\",\"status\":500}", "{\"message\":\"all is well\"}"));
    server.createIndex(
        """
        {"index_id": "sub_mapped", "doc_mapping": {"timestamp_field": "at",
          "field_mappings": [
            {"name": "at", "type": "datetime", "required": true},
            {"name": "text", "type": "text"},
            {"name": "status", "type": "long"}],
          "default_search_fields": ["text"]}}
        """);
    server.createIndex(
        """
        {"index_id": "sub_leveled", "doc_mapping": {"timestamp_field": "at",
          "field_mappings": [
            {"name": "at", "type": "datetime", "required": true},
            {"name": "message", "type": "text"},
            {"name": "level", "type": "text"}],
          "default_search_fields": ["message"]}}
        """);
    server.bulk(
        "sub_leveled",
        List.of("{\"message\":\"ERROR slow disk\"}", "{\"message\":\"boom\",\"level\":\"error\"}"));
    server.bulk(
        "sub_mapped", List.of("{\"text\":\"ERROR no route\",\"status\":500,\"zone\":\"b\"}"));
  }

  @ParameterizedTest(name = "{1} on {0}")
  @CsvSource(
      delimiterString = " | ",
      quoteCharacter = '`',
      textBlock =
          """
      (SELECT * FROM sub_plain UNION ALL SELECT * FROM sub_plain) | level:error | 2
      (SELECT * FROM sub_plain UNION ALL SELECT * FROM sub_plain) | -level:error -level:warn | 2
      (SELECT * FROM sub_plain UNION ALL (SELECT * FROM sub_plain LIMIT 5) UNION ALL SELECT * FROM sub_plain) | level:error | 3
      (SELECT * FROM sub_plain UNION ALL SELECT * FROM sub_plain ORDER BY timestamp LIMIT 9) | level:error | 2
      (WITH p AS (SELECT * FROM sub_plain) SELECT * FROM p UNION ALL SELECT * FROM p) | level:error | 2
      (SELECT attributes FROM sub_plain UNION ALL SELECT attributes FROM sub_mapped) AS u (attributes) | level:error | 2
      (SELECT raw, attributes FROM sub_plain UNION ALL SELECT text, attributes FROM sub_mapped) | zone: b | 1
      (SELECT * FROM sub_plain) AS p CROSS JOIN (SELECT 1 AS one) AS o | level:error | 1
      (SELECT DISTINCT attributes, detected_level FROM sub_plain) | level:error | 1
      (SELECT 'error' AS level FROM sub_plain UNION ALL SELECT 'error') | level:error | 3
      (SELECT raw FROM sub_plain) | message:disk | 1
      (SELECT text FROM sub_mapped) | Status: 500 OR route | 1
      (SELECT text FROM sub_mapped) AS t JOIN sub_plain ON true | status:500 | 1
      (SELECT message, level FROM sub_leveled) AS l CROSS JOIN (SELECT 1 AS one) AS o | level:error | 2
      (SELECT level, count(*) FROM sub_leveled GROUP BY 1) | level:error | 1
      (SELECT raw, message FROM "sub_*l*") | message:disk | 2
      (SELECT attributes AS a FROM sub_mapped) | *:b | 1
      (SELECT raw FROM sub_plain) | db-1:9000 OR disk | 1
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
      (SELECT * FROM sub_plain UNION SELECT * FROM sub_plain) | level:error | detected_level
      (SELECT DISTINCT * FROM sub_plain) | level:error | detected_level
      (SELECT attributes FROM sub_plain GROUP BY 1) | level:error | detected_level
      (WITH RECURSIVE r AS (SELECT attributes FROM sub_plain UNION ALL SELECT attributes FROM r WHERE false) SELECT * FROM r) | level:error | detected_level
      (SELECT attributes FROM sub_plain) | message:disk | raw
      (SELECT raw FROM sub_plain) | status:500 | attributes
      (SELECT raw FROM sub_plain) | level:error | attributes
      (SELECT text FROM sub_mapped) | status:500 | status
      (SELECT text FROM sub_mapped) | status = 500 | status
      (SELECT text, attributes FROM sub_mapped) | status:500 | status
      (SELECT DISTINCT message, level FROM sub_leveled) | level:error | detected_level
      (SELECT raw FROM sub_plain) | status: 500 | attributes
      (SELECT * FROM sub_plain) | detected_level:error | detected_level
      (SELECT attributes FROM sub_plain UNION ALL SELECT attributes FROM sub_mapped) | status:500 | status
      """)
  void namesTheColumnThatIsMissing(String from, String search, String column, TestServer server) {
    assertMissing(column, count(from, search), server);
  }

  @Test
  void attributeThatFilledAColumnOutOfSightIsRefused(TestServer server) {
    assertMissing(
        "raw", "SELECT attributes->>'msg' FROM (SELECT attributes FROM sub_plain)", server);
  }

  private static void assertMissing(String column, String query, TestServer server) {
    String body = TestServer.JSON.writeValueAsString(Map.of("query", query));
    HttpResponse<String> answer = server.postQuery("/api/v1/sql", body);

    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(TestServer.JSON.readTree(answer.body()).get("error").asString())
        .contains("the column \"" + column + "\", which is out of sight");
  }

  private static String count(String from, String search) {
    return "SELECT count(*) FROM %s WHERE search('%s')".formatted(from, search);
  }
}
