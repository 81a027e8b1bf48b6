package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.sql.tree.Functions;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

@ExtendWith(SampleServer.class)
class DialectTest {
  static Stream<Arguments> values() {
    return CaseFiles.pairs("values.txt");
  }

  static Stream<Arguments> errors() {
    return CaseFiles.pairs("errors.txt");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("values")
  void evaluates(String expression, String json, TestServer server) {
    assertThat(server.sql("SELECT " + expression + " AS v").at("/rows/0/v")).hasToString(json);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("errors")
  void refuses(String sql, String message, TestServer server) {
    assertThat(SampleServer.refusal(server, 400, sql.replace("\\n", "\n").replace("\\t", "\t")))
        .startsWith(message)
        .doesNotContain("read_parquet", "warehouse", "lambda", "LINE 1", "SET ");
  }

  @Test
  void everyFunctionIsTestedAndDocumented() throws IOException {
    String reference = Files.readString(Path.of("docs/reference/sql.md"));
    String cases =
        Stream.of("differential.sql", "values.txt", "postgres.txt")
            .map(CaseFiles::lines)
            .toList()
            .toString()
            .toLowerCase(Locale.ROOT);
    Set<String> spelledAsSyntax = Set.of("array_element", "make_array", "at_time_zone");

    for (String name : Functions.names()) {
      assertThat(reference).as("docs/reference/sql.md").containsPattern("`" + name + "\\b");
      if (!spelledAsSyntax.contains(name)) {
        assertThat(cases).containsPattern("\\b" + name + "\\b");
      }
    }
  }

  @Test
  void namesColumnsByTheirTextAndKeepsRepeatedOnes(TestServer server) {
    JsonNode answer =
        server.sql(
            """
            SELECT LEVEL, l.ID, (id + 1) * 2, count(*) FILTER (WHERE ok), id::text, 7 AS "My Name", id
            FROM logs l WHERE id = 3 GROUP BY level, id
            """);

    assertThat(answer.get("columns").valueStream().map(JsonNode::asString))
        .containsExactly(
            "level",
            "id",
            "(id + 1) * 2",
            "count(*) FILTER (WHERE ok)",
            "id::text",
            "My Name",
            "id0");
    assertThat(answer.at("/rows/0/id0").asInt()).isEqualTo(3);
    assertThat(server.sql("VALUES (1, 2)").get("rows"))
        .hasToString("[{\"column1\":1,\"column2\":2}]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "timestamp",
        "index",
        "level",
        "query",
        "user",
        "method",
        "value",
        "count",
        "date",
        "time",
        "year",
        "position",
        "range",
        "rows",
        "filter",
        "partition",
        "key",
        "language",
        "system",
        "interval",
        "current",
        "last",
        "result",
        "table",
        "default",
        "to"
      })
  void aCommonWordNeedsNoQuotes(String word, TestServer server) {
    String sql =
        "SELECT @, max(t.@) OVER (PARTITION BY @ ORDER BY @ ROWS 1 PRECEDING) FROM (SELECT 4 @) t"
            + " WHERE @ BETWEEN 1 AND 5 AND @ IN (4) GROUP BY @ ORDER BY @ DESC";

    assertThat(server.number(sql.replace("@", word))).isEqualTo(4);
  }

  @Test
  void aPlainSelectComesNewestFirstAcrossFilesAndBuffer(TestServer server) {
    List<String> newestFirst =
        IntStream.range(0, SampleLogs.ROWS).mapToObj(i -> "" + (SampleLogs.ROWS - 1 - i)).toList();

    assertThat(server.column("SELECT id FROM logs")).isEqualTo(newestFirst);
    assertThat(server.column("SELECT id AS timestamp FROM logs WHERE id < 452 LIMIT 3 OFFSET 1"))
        .containsExactly("450", "449", "448");
    assertThat(server.column("SELECT b FROM services s (a, b, c, d, e)"))
        .containsExactly("idle", "auth", "checkout", "cart");
  }

  @Test
  void anAggregateOfOuterColumnsGroupsTheOuterSelect(TestServer server) {
    assertThat(server.column("SELECT (SELECT count(t.id) FROM services u LIMIT 1) FROM logs t"))
        .containsExactly("600");
    assertThat(server.column("SELECT 1 + (SELECT max(id) FILTER (WHERE id < 7)) FROM logs LIMIT 1"))
        .containsExactly("7");
    assertThat(server.column("SELECT id - (SELECT max(logs.id) FROM logs) FROM logs LIMIT 2"))
        .containsExactly("0", "-1");
    assertThat(
            server.column("SELECT (SELECT max(t.id + u.tier) FROM services u) FROM logs t LIMIT 2"))
        .containsExactly("602", "601");
    assertThat(server.column("SELECT (SELECT max(t.id) OVER ()) FROM logs t LIMIT 2"))
        .containsExactly("599", "598");
  }

  @Test
  void listsAndDescribesTables(TestServer server) {
    assertThat(server.column("show tables;")).contains("events", "logs", "services").isSorted();
    assertThat(
            server
                .sql("DESCRIBE \"services\"")
                .get("rows")
                .valueStream()
                .map(row -> row.values().toString()))
        .startsWith(
            "[\"since\", \"timestamp\", \"NO\", null]",
            "[\"service\", \"text\", \"YES\", \"raw\"]");
  }

  @Test
  void theInformationSchemaAgreesWithShowAndDescribe(TestServer server) {
    assertThat(server.column("SELECT table_name FROM information_schema.tables ORDER BY 1"))
        .contains("events", "logs", "services");
    assertThat(
            server.column(
                """
                SELECT column_name FROM information_schema.columns
                JOIN INFORMATION_SCHEMA.TABLES t USING (table_schema, table_name)
                WHERE table_schema = 'public' AND t.table_name = 'logs' ORDER BY columns.ordinal_position
                """))
        .isEqualTo(server.column("DESCRIBE logs"));
    assertThat(
            server
                .sql("SELECT * FROM information_schema.columns WHERE column_name = 'since'")
                .at("/rows/0")
                .values())
        .hasToString(
            "[\"siglake\", \"public\", \"services\", \"since\", 1, null, \"NO\", \"timestamp\"]");
    assertThat(server.number("SELECT count(logs.id) FROM public.logs")).isEqualTo(SampleLogs.ROWS);
  }

  @Test
  void pathsAndJsonTestsFindAKeyThatHasMovedToAColumn(TestServer server) {
    server.createIndex(
        """
        {"index_id": "moved", "doc_mapping": {"timestamp_field": "t", "field_mappings": [
          {"name": "t", "type": "datetime", "required": true},
          {"name": "email", "type": "text", "path": "user.email"}]}}""");
    server.bulk("moved", List.of("{\"t\":1,\"user\":{\"email\":\"a\"}}", "{\"t\":2,\"n\":1}"));

    for (String test :
        List.of(
            "attributes->>'$.user.email' = 'a'",
            "attributes::jsonb->>'user.email' = 'a'",
            "json_extract_path_text(attributes::json, 'user', 'email') = 'a'",
            "attributes @> '{\"user\": {\"email\": \"a\"}}'",
            "attributes @> '{\"user.email\": \"a\"}'",
            "attributes ? 'user.email'")) {
      assertThat(server.column("SELECT (" + test + ") IS TRUE FROM moved"))
          .as(test)
          .containsExactly("false", "true");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "logs, unnest(field_values('k8s.pod')) pod WHERE pod = 'pod-1'",
        "logs l CROSS JOIN jsonb_each_text(k8s) e WHERE e.value = 'pod-1'",
        "logs l, string_to_table(l.k8s.pod, '-') part WHERE part = '1'",
        "logs WHERE EXISTS (SELECT 1 FROM string_to_table(k8s.pod, '-') part WHERE part = '1')",
        "generate_series(1, 1) n LEFT JOIN logs ON k8s.pod = 'pod-' || n",
        "logs l JOIN generate_series(0, id) n ON n = id AND l.k8s.pod = 'pod-1'"
      })
  void aFieldCanBeNamedInAFunctionInFromAndInAnOn(String from, TestServer server) {
    assertThat(server.number("SELECT count(*) FROM " + from))
        .isPositive()
        .isEqualTo(server.number("SELECT count(*) FROM logs WHERE k8s.pod = 'pod-1'"));
  }

  @Test
  void aBucketIsCountedFromMetadata(TestServer server) {
    JsonNode answer =
        server.sql(
            "SELECT time_bucket('1 hour', timestamp), count(*) FROM logs"
                + " WHERE timestamp < '2026-03-02' GROUP BY ALL");

    assertThat(answer.get("rows")).hasSize(24);
    assertThat(answer.at("/stats/served_by").asString()).isEqualTo("metadata");
  }

  @Test
  void runsTheEverydayStatementsOnEventsAndOnAnIndex(TestServer server) {
    server.createIndex(SampleLogs.LOGS_CONFIG.replace("\"logs\"", "\"app-logs\""));
    String now = Instant.now().toString();
    server.bulk(
        "app-logs",
        List.of(
            "{\"timestamp\":\""
                + now
                + "\",\"level\":\"error\",\"service\":\"cart\",\"message\":\"new\"}",
            "{\"timestamp\":\"2020-01-01T00:00:00Z\",\"level\":\"error\",\"service\":\"cart\"}"));
    server.bulk(
        "events",
        List.of(
            "{\"message\":\"a\",\"k8s.namespace\":\"shop\",\"http.status_code\":503}",
            "{\"message\":\"b\",\"k8s\":{\"namespace\":\"shop\"},\"http.status_code\":200}"));

    String namespaces =
        """
        SELECT attr_get(attributes, 'k8s.namespace') AS namespace, count(*)
        FROM events
        GROUP BY namespace;
        """;
    String failures = "WHERE CAST(attr_get(attributes, 'http.status_code') AS INT) >= 500";
    String recent =
        """
        SELECT timestamp, service, message
        FROM "app-logs"
        WHERE level = 'error'
          AND timestamp >= now() - INTERVAL '1 hour'
        ORDER BY timestamp DESC
        LIMIT 100;
        """;
    String services =
        """
        SELECT service, count(*) AS n
        FROM "app-logs"
        GROUP BY service
        ORDER BY n DESC;
        """;
    String latest =
        "SELECT timestamp, service, message FROM \"app-logs\" ORDER BY timestamp DESC LIMIT 10";

    assertThat(server.sql(namespaces).get("rows"))
        .hasToString("[{\"namespace\":\"shop\",\"count(*)\":2}]");
    assertThat(server.column("SELECT raw FROM events " + failures)).containsExactly("a");
    assertThat(server.sql(recent).findValuesAsString("message")).containsExactly("new");
    assertThat(server.sql(services).get("rows")).hasToString("[{\"service\":\"cart\",\"n\":2}]");
    assertThat(server.column(latest)).hasSize(2).endsWith("2020-01-01T00:00:00.000000Z");
  }

  @Test
  void readsAttributesAsTheyWereSentFromBufferAndFileAlike(TestServer server) {
    server.createIndex(SampleLogs.LOGS_CONFIG.replace("\"logs\"", "\"odd-attributes\""));
    List<String> document =
        List.of(
            "{\"zone\":\"a\",\"zone\":\"b\",\"a.b\":1,\"a\":{\"b\":2},\"n\":1.50,\"big\":9007199254740993}");
    server.bulkCommitted("odd-attributes", document);
    server.bulk("odd-attributes", document);

    assertThat(
            server.column(
                """
                SELECT concat_ws(' ', attributes->>'zone', attributes->>'a.b', attributes->>'n', attributes->>'big')
                FROM "odd-attributes"
                """))
        .containsExactly("b 1 1.50 9007199254740993", "b 1 1.50 9007199254740993");
  }
}
