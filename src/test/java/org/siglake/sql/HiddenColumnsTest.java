package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** How SQL sees {@code _seq} and {@code detected_level}. */
@ServerTest(manual = true)
@TestInstance(Lifecycle.PER_CLASS)
class HiddenColumnsTest {
  private static final int ROWS = 6000;
  private static final List<String> LEVELS = List.of("INFO", "warning", "Error", "debug", "INFO");
  private static final List<String> DETECTED = List.of("info", "warn", "error", "debug", "info");

  @Autowired private ManualServer server;

  /** A third of the rows are in each of two files, and a third in the buffer. */
  @BeforeAll
  void start() throws IOException {
    createIndex("tied-a", "");
    createIndex("tied-b", "");
    createIndex(
        "own",
        ",{\"name\":\"_seq\",\"type\":\"long\"},{\"name\":\"detected_level\",\"type\":\"text\"}");
    server.bulk("tied-b", List.of(document(ROWS), document(ROWS + 1)));
    for (int n = 0; n < 3; n++) {
      server.bulk(
          "own",
          List.of(
              "{\"timestamp\":\"2026-03-01T00:00:00Z\",\"n\":%d,\"_seq\":%d,\"detected_level\":\"mine\"}"
                  .formatted(n, -n)));
    }
    for (int part = 0; part < 3; part++) {
      server.drain();
      server.bulk(
          "tied-a",
          IntStream.range(part * ROWS / 3, (part + 1) * ROWS / 3)
              .mapToObj(HiddenColumnsTest::document)
              .toList());
    }
  }

  @Test
  void starLeavesThemOutWhereverItStands() {
    List<String> own = List.of("timestamp", "n", "message", "attributes");
    assertThat(columns("SELECT * FROM \"tied-b\" WHERE detected_level <> '' AND _seq > 0"))
        .isEqualTo(own);
    assertThat(columns("SELECT t.* FROM (SELECT * FROM \"tied-b\") t ORDER BY timestamp"))
        .isEqualTo(own);
    assertThat(columns("SELECT _SEQ, * FROM \"tied-b\"")).hasSize(5).endsWith("attributes");
    assertThat(server.column("DESCRIBE \"tied-b\"")).isEqualTo(own);
    assertThat(server.table("tied-a").schema().columns()).hasSameSizeAs(own);
    assertThat(error("SELECT _seq FROM (SELECT * FROM \"tied-b\") t")).contains("_seq");
  }

  @Test
  void joinsDoNotJoinOnThem() {
    assertThat(
            server.column(
                """
                SELECT b.detected_level FROM "tied-b" b
                NATURAL JOIN (SELECT 6000 AS n, 'x' AS detected_level) other"""))
        .containsExactly("info");
    assertThat(
            server.column(
                """
                SELECT b.detected_level FROM (VALUES (1), (6001)) v(n)
                LEFT JOIN "tied-b" b ON b.n = v.n AND b._seq > 0 ORDER BY v.n"""))
        .containsExactly(null, "warn");
    assertThat(error("SELECT _seq FROM \"tied-a\", \"tied-b\"")).contains("ambiguous");
    assertThat(error("SELECT * FROM \"tied-b\" a JOIN \"tied-b\" b USING (_seq)"))
        .contains("_seq", "ON");
  }

  @Test
  void declaredColumnsAndAliasesWin() {
    assertThat(server.column("SELECT _seq || detected_level FROM own ORDER BY timestamp"))
        .containsExactly("0mine", "-1mine", "-2mine");
    assertThat(
            server.column("SELECT n % 2 AS detected_level FROM \"tied-a\" GROUP BY detected_level"))
        .containsExactlyInAnyOrder("0", "1");
    assertThat(server.column("SELECT DISTINCT detected_level FROM \"*\" ORDER BY 1"))
        .containsExactly("debug", "error", "info", "mine", "warn");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT n FROM %s ORDER BY timestamp %s",
        "SELECT n, timestamp AS at FROM %s ORDER BY at %s LIMIT 9000",
        "SELECT n, timestamp FROM %s ORDER BY 2 %s NULLS LAST",
        "SELECT n FROM %s ORDER BY attributes, timestamp %s",
        "SELECT b FROM %s t(a, b, c, d) ORDER BY a %s",
        "SELECT n FROM (SELECT * FROM %s) t ORDER BY timestamp %s",
        "WITH t(at, n) AS (SELECT timestamp, n FROM %s) SELECT n FROM t ORDER BY at %s",
        "SELECT n, timestamp FROM %1$s WHERE n %% 2 = 0 UNION ALL SELECT n, timestamp FROM %1$s WHERE n %% 2 = 1 ORDER BY timestamp %2$s",
        "SELECT n, row_number() OVER (ORDER BY timestamp %2$s) AS r FROM %1$s ORDER BY r",
        "SELECT n, count(*) OVER (w ROWS UNBOUNDED PRECEDING) AS r FROM %s WINDOW w AS (ORDER BY timestamp %s) ORDER BY r",
        "SELECT n, row_number() OVER w AS r FROM %s WINDOW w AS (ORDER BY timestamp %s) ORDER BY r",
        "SELECT unnest(array_agg(n ORDER BY timestamp %2$s)) FROM %1$s",
        "SELECT t.n FROM %s t JOIN (VALUES (0), (1)) v(odd) ON t.n %% 2 = odd ORDER BY t.timestamp %s"
      })
  void rowsOfOneTimeComeAsTheyWereSent(String query) {
    List<String> sent = inOrder(ROWS);
    assertThat(server.column(query.formatted("\"tied-a\"", "ASC"))).isEqualTo(sent);
    assertThat(server.column(query.formatted("\"tied-a\"", "DESC"))).isEqualTo(Lists.reverse(sent));
  }

  @Test
  void defaultOrderEndsWithArrival() {
    assertThat(server.column("SELECT n FROM \"tied-a\" LIMIT 50"))
        .isEqualTo(Lists.reverse(inOrder(ROWS)).subList(0, 50));
    assertThat(server.number("SELECT count(DISTINCT _seq) FROM \"tied-*\"")).isEqualTo(ROWS + 2);
  }

  @Test
  void distinctOnTakesTheLastRowOfATime() {
    assertThat(
            server.column(
                "SELECT DISTINCT ON (attributes) n FROM \"tied-a\" ORDER BY attributes, timestamp DESC"))
        .containsExactly("5999");
  }

  @Test
  void rowsOfOneTimeStayPeersInAWindow() {
    assertThat(
            server.column(
                """
                SELECT DISTINCT rank() OVER w || ' ' || count(*) OVER w FROM "tied-a"
                WINDOW w AS (ORDER BY timestamp) ORDER BY 1"""))
        .containsExactly("1 2000", "2001 4000", "4001 6000");
    assertThat(server.column("SELECT DISTINCT timestamp FROM \"tied-a\" ORDER BY timestamp"))
        .hasSize(3);
    assertThat(
            server.column("SELECT count(*) FROM \"tied-a\" GROUP BY timestamp ORDER BY timestamp"))
        .containsExactly("2000", "2000", "2000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1 second", "7 seconds", "1 hour", "30 days", "1 month", "700 hours"})
  void countsByLevelAndTimeComeFromMetadata(String width) {
    String query =
        """
        SELECT date_bin(INTERVAL '%s', timestamp) AS at, %s AS level, count(*) FROM "tied-a"
        WHERE timestamp >= '2026-03-01T00:00:01Z' GROUP BY 1, 2 ORDER BY 1, 2""";
    JsonNode counted = server.sql(query.formatted(width, "detected_level"));
    JsonNode scanned =
        server.sql(
            query.formatted(width, "left(detected_level || message, length(detected_level))"));
    assertThat(counted.get("rows")).isNotEmpty().isEqualTo(scanned.get("rows"));
    assertThat(counted.at("/stats/served_by").asString()).isEqualTo("metadata");
    assertThat(counted.at("/stats/rows_scanned").asLong()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "detected_level = 'error'",
        "detected_level IN ('error', 'fatal')",
        "NOT detected_level <> 'error'",
        "match_terms(detected_level, 'error')"
      })
  void levelNarrowsToTheVeryRows(String filter) {
    JsonNode answer = server.sql("SELECT sum(n) AS total FROM \"tied-a\" WHERE " + filter);
    assertThat(answer.at("/rows/0/total").asInt())
        .isEqualTo(IntStream.range(0, ROWS).filter(n -> DETECTED.get(n % 5).equals("error")).sum());
    assertThat(answer.at("/stats/rows_scanned").asInt()).isEqualTo(ROWS / 5);
  }

  private static List<String> inOrder(int rows) {
    return IntStream.range(0, rows)
        .boxed()
        .sorted(Comparator.comparing(n -> n % 3))
        .map(String::valueOf)
        .toList();
  }

  private static String document(int n) {
    return "{\"timestamp\":\"2026-03-01T00:00:0%dZ\",\"n\":%d,\"message\":\"%s line\"}"
        .formatted(n % 3 * 4, n, LEVELS.get(n % LEVELS.size()));
  }

  private void createIndex(String name, String moreFields) {
    server.createIndex(
        """
        {"index_id": "%s", "doc_mapping": {"timestamp_field": "timestamp", "field_mappings": [
          {"name": "timestamp", "type": "datetime", "required": true},
          {"name": "n", "type": "long"}, {"name": "message", "type": "text"}%s]}}"""
            .formatted(name, moreFields));
  }

  private List<String> columns(String query) {
    return server.sql(query).get("columns").valueStream().map(JsonNode::asString).toList();
  }

  private String error(String query) {
    String body = TestServer.JSON.writeValueAsString(Map.of("query", query));
    return expect(400, server.postQuery("/api/v1/sql", body)).toString();
  }
}
