package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Pruning leaves out what it can, and nothing that an answer needs. */
@ExtendWith(SampleServer.class)
class PruningTest {
  private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");

  /** The files hold the ids 0-149, 150-239, 240-299 and 300-449. The second day starts at 240. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          true                                                           | 4
          timestamp < '2026-03-02'                                       | 2
          '2026-03-02' <= timestamp                                      | 2
          NOT (timestamp >= DATE '2026-03-02' - INTERVAL '12 hours')     | 1
          timestamp BETWEEN '2026-03-02 01:00' AND '2026-03-02 02:00'    | 1
          timestamp > now() + INTERVAL '100 years'                       | 0
          timestamp < date_trunc('day', now()) - INTERVAL '100 years'    | 0
          timestamp < '2026-03-01 01:00' OR id = 400                     | 2
          timestamp < '2026-03-01 01:00' OR length(level) = 4            | 4
          id IN (3, 301)                                                 | 2
          id IS NULL                                                     | 0
          service = 'zebra'                                              | 0
          match_terms(service, 'zebra')                                  | 0
          search('id:>=300 "disk"')                                      | 1
          latency < -1                                                   | 0
          """)
  void readsOnlyWhatTheBoundsAllow(String condition, int files, TestServer server) {
    JsonNode answer = server.sql("SELECT sum(id) FROM logs WHERE " + condition);

    assertThat(answer.at("/cost/files_considered").asInt()).isEqualTo(4);
    assertThat(answer.at("/cost/files_to_scan").asInt()).isEqualTo(files);
  }

  @Test
  void skipsBufferedRowsOutsideTheTimeRange(@TempDir Path directory) {
    String record = "{\"timeUnixNano\": \"1000000000000000000\"}";
    String export = "{\"resourceLogs\": [{\"scopeLogs\": [{\"logRecords\": [" + record + "]}]}]}";
    try (TestServer server = TestServer.start(directory, "--commit-max-age-secs=3600")) {
      TestServer.expect(
          200, server.postIngest("/v1/logs", export, "Content-Type", "application/json"));

      JsonNode at = server.sql("SELECT raw FROM events WHERE timestamp >= to_timestamp(1e9)");
      JsonNode after = server.sql("SELECT raw FROM events WHERE timestamp > '2002-01-01'");

      assertThat(at.get("row_count").asInt()).isEqualTo(1);
      assertThat(at.at("/stats/rows_scanned").asInt()).isEqualTo(1);
      assertThat(after.at("/cost/estimated_rows_processed").asInt()).isZero();
    }
  }

  @Test
  void prunesEachSideOfAJoinByItsOwnConditions(TestServer server) {
    JsonNode answer =
        server.sql(
            "SELECT count(*) FROM logs a LEFT JOIN logs b ON a.value = b.value AND b.id < 9 WHERE a.id = 250");

    assertThat(answer.at("/cost/files_considered").asInt()).isEqualTo(8);
    assertThat(answer.at("/cost/files_to_scan").asInt()).isEqualTo(2);
  }

  @Test
  void neverChangesAnAnswer(TestServer server) {
    Random random = Seeds.random();
    int pruned = 0;
    for (int i = 0; i < 120 || (pruned <= 20 && i < 600); i++) {
      String condition = condition(random, 3);
      JsonNode filtered = server.sql("SELECT count(*) AS n FROM logs WHERE " + condition);
      long unpruned = server.number("SELECT count(*) FILTER (WHERE " + condition + ") FROM logs");

      assertThat(filtered.at("/rows/0/n").asLong()).as(condition).isEqualTo(unpruned);
      pruned += filtered.at("/cost/files_to_scan").asInt() < 4 ? 1 : 0;
    }
    assertThat(pruned).isGreaterThan(20);
  }

  @Test
  void findsValuesThatAFilesBoundsCutShortOrOrderDifferently(TestServer server) {
    server.createIndex(SampleLogs.LOGS_CONFIG.replace("\"logs\"", "\"bounds\""));
    List<String> values =
        List.of("x".repeat(15) + "€", "x".repeat(15) + "😀 and more", "\uffee", "😀");
    for (String value : values) {
      server.bulkCommitted("bounds", List.of("{\"user\":\"" + value + "\",\"latency\":-0.0}"));
    }

    for (int i = 0; i < values.size(); i++) {
      String count = "SELECT count(*) FROM bounds WHERE user %s '" + values.get(i) + "'";
      assertThat(server.number(count.formatted("="))).isEqualTo(1);
      assertThat(server.number(count.formatted("<"))).isEqualTo(i);
      assertThat(server.number(count.formatted(">="))).isEqualTo(values.size() - i);
    }
    assertThat(server.number("SELECT count(*) FROM bounds WHERE latency >= 0")).isEqualTo(4);
  }

  private static String condition(Random random, int depth) {
    if (depth == 0 || random.nextInt(4) == 0) {
      return comparison(random);
    }
    String left = "(" + condition(random, depth - 1) + ")";
    return switch (random.nextInt(6)) {
      case 0 -> "NOT " + left;
      case 1 -> left + (random.nextBoolean() ? " IS TRUE" : " IS NOT TRUE");
      case 2 -> left + " OR (" + condition(random, depth - 1) + ")";
      default -> left + " AND (" + condition(random, depth - 1) + ")";
    };
  }

  private static String comparison(Random random) {
    String operator = " " + OPERATORS.get(random.nextInt(OPERATORS.size())) + " ";
    String not = random.nextBoolean() ? " NOT" : "";
    int edge = List.of(0, 149, 150, 239, 240, 299, 300, 449, 450, 599).get(random.nextInt(10));
    String time = TestServer.JSON.readTree(SampleLogs.logs().get(edge)).get("timestamp").asString();
    return switch (random.nextInt(9)) {
      case 0 -> "id" + operator + edge;
      case 1 -> edge + operator + "id";
      case 2, 3 -> "timestamp" + operator + "'" + time + "'";
      case 4 -> "id" + not + " BETWEEN " + edge + " AND " + (edge + 90);
      case 5 -> "id" + not + " IN (" + edge + (random.nextBoolean() ? ", NULL)" : ", 7)");
      case 6 -> "level" + operator + (random.nextBoolean() ? "'error'" : "'warn'");
      case 7 -> "latency" + operator + (random.nextBoolean() ? 2 : 498.5);
      default -> random.nextBoolean() ? "status IS" + not + " NULL" : "ok";
    };
  }
}
