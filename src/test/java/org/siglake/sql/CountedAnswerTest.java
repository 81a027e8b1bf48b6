package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.Seeds;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** Counts that are answered without the engine, against the engine's own. */
@ServerTest(flags = {"--merge-quiet-secs=3600", "--commit-max-age-secs=3600"})
class CountedAnswerTest {

  @Autowired private TestServer server;

  private final Random random = Seeds.random();

  @BeforeAll
  static void load(@Autowired TestServer server) {
    for (String index : List.of("logs", "unused")) {
      server.createIndex(
          "{\"index_id\": \"%s\", \"doc_mapping\": %s}".formatted(index, RandomLogs.MAPPING));
    }
    RandomLogs logs = new RandomLogs(Seeds.seed());
    server.bulkCommitted("logs", logs.documents(9_000, false));
    server.bulk("logs", logs.documents(2_000, false));
    // UTF-16 would put these two the other way round.
    server.bulk("logs", List.of(level("🙂"), level("Ａ")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM %s",
        "SELECT count(*) FROM %s WHERE match_terms(message, 'nowhere')",
        "SELECT count(*) FROM %s LIMIT 0",
        "SELECT level, count(*) FROM %s GROUP BY level ORDER BY level",
        "SELECT level FROM %s GROUP BY 1 ORDER BY count(*) DESC, 1 DESC LIMIT 4 OFFSET 1",
        "SELECT count(*) AS level FROM %s GROUP BY level ORDER BY level",
        "SELECT count(*), attr_get(attributes, 'zone') AS zone FROM %s GROUP BY zone ORDER BY 2",
        "SELECT date_trunc('HOUR', timestamp) AS t, count(*) FROM %s GROUP BY t ORDER BY t DESC"
      })
  void needsNoEngineFor(String query) {
    for (String table : List.of("logs", "unused")) {
      assertThat(needsNoEngine(query.formatted(table))).as(table).isTrue();
      assertAnswersAsAScan(query, table);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT code, count(*) FROM %s GROUP BY 1 ORDER BY 1",
        "SELECT count(level) FROM %s",
        "SELECT count(*) FILTER (WHERE level = 'warn') FROM %s",
        "SELECT count(*) FROM %s WHERE level = 'warn'",
        "SELECT count(*) FROM %s HAVING count(*) < 5",
        "SELECT count(*) FROM %s GROUP BY ROLLUP (level) ORDER BY 1",
        "SELECT DISTINCT count(*) FROM %s GROUP BY level ORDER BY 1",
        "SELECT level, count(*) FROM %s GROUP BY 1 ORDER BY lower(level)",
        "SELECT date_trunc('month', timestamp), count(*) FROM %s GROUP BY 1 ORDER BY 1"
      })
  void leavesToTheEngine(String query) {
    assertThat(needsNoEngine(query.formatted("logs"))).isFalse();
    assertAnswersAsAScan(query, "logs");
  }

  @Test
  void sortsAndPagesAsTheEngineDoes() {
    for (int i = 0; i < 40; i++) {
      String group =
          pick(
              "level",
              "attr_get(attributes, 'http.status')",
              "date_trunc('day', timestamp)",
              "date_bin('97 minutes', timestamp, '2026-03-05T00:00:01Z')");
      List<String> keys = new ArrayList<>(List.of(pick("1", "g", group), pick("2", "count(*)")));
      Collections.shuffle(keys, random);
      String order =
          keys.stream()
              .map(key -> key + pick("", " DESC") + pick("", " NULLS FIRST", " NULLS LAST"))
              .collect(Collectors.joining(", "));
      String query =
          "SELECT %s AS g, count(*) FROM %%s GROUP BY g ORDER BY %s %s %s"
              .formatted(group, order, pick("", "LIMIT 3"), pick("", "OFFSET 2"));

      assertThat(needsNoEngine(query.formatted("logs"))).as(query).isTrue();
      assertAnswersAsAScan(query, "logs");
    }
  }

  /** No shortcut reaches through a subquery. */
  private void assertAnswersAsAScan(String query, String table) {
    assertThat(server.sql(query.formatted(table)).get("rows"))
        .as(query)
        .isEqualTo(server.sql(query.formatted("(SELECT * FROM " + table + ") AS t")).get("rows"));
  }

  private boolean needsNoEngine(String query) {
    String body = TestServer.JSON.writeValueAsString(Map.of("query", query));
    return TestServer.expect(200, server.postQuery("/api/v1/sql/explain", body))
        .get("plan")
        .asString()
        .equals("METADATA\n");
  }

  private static String level(String value) {
    return TestServer.JSON.writeValueAsString(Map.of("level", value));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
