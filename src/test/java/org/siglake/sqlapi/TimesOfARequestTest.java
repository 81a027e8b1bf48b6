package org.siglake.sqlapi;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.Api;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** The range of a request for SQL, and the zone of a search. */
@ServerTest(flags = "--auto-create-indexes")
class TimesOfARequestTest {
  @Autowired private TestServer server;

  @BeforeAll
  static void send(@Autowired TestServer server) {
    List<String> hourly =
        IntStream.range(0, 48)
            .mapToObj(
                hour ->
                    "{\"message\": \"hour %d\", \"@timestamp\": \"%s\"}"
                        .formatted(
                            hour,
                            Instant.parse("2026-03-28T00:00:00Z").plus(Duration.ofHours(hour))))
            .toList();
    server.bulkCommitted("hours", hourly);
    server.bulkCommitted(
        "hours-odd", IntStream.range(0, 24).mapToObj(n -> hourly.get(2 * n + 1)).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT count(*) FROM hours                                                                  | 4
      SELECT count(*) FROM HOURS h WHERE search('hour') OR h.message = 'x'                        | 4
      SELECT count(*) FROM "hours*"                                                               | 6
      SELECT count(*) FROM hours WHERE timestamp >= now() - INTERVAL '1 hour'                     | 1
      SELECT count(*) FROM hours LEFT JOIN "hours-odd" o ON o.message = hours.message             | 4
      SELECT count(*) FROM hours a CROSS JOIN hours b CROSS JOIN hours c                          | 64
      SELECT count(*) FROM hours a JOIN "hours*" b ON a._seq = b._seq WHERE a.detected_level <> 'x' | 4
      SELECT count(o.raw) FROM hours h LEFT JOIN "hours-odd" o ON o.timestamp > h.timestamp        | 4
      SELECT count(*) FROM hours FULL JOIN "hours-odd" USING (raw)                                | 4
      SELECT (SELECT count(*) FROM hours) FROM (VALUES (1)) t(a)                                  | 4
      WITH hours AS (SELECT message FROM hours) SELECT count(*) FROM hours                        | 4
      SELECT count(*) FROM (SELECT message FROM hours UNION ALL SELECT message FROM hours) u      | 8
      """)
  void everyTableHasOnlyTheRowsOfTheRange(String query, int count) {
    JsonNode answer =
        new Api(server, "any")
            .post(
                "sql",
                Map.of(
                    "query",
                    query,
                    "start",
                    "2026-03-28T10:00:00Z",
                    "end",
                    "2026-03-28T14:00:00Z"));

    assertThat(answer.at("/rows/0").valueStream())
        .extracting(JsonNode::asInt)
        .containsExactly(count);
  }

  /** Paris went from UTC+1 to UTC+2 on the 29th. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      timestamp:2026-03-29                      | 23 | 45
      timestamp >= 2026-03-29 22:30             | 45 | 47
      timestamp:>=2026-03-29T22:30:00Z          | 47 | 47
      timestamp:<2026-03-28T03:00:00            | 0  | 1
      """)
  void daysAndTimesOfASearchAreThoseOfItsZone(String search, int first, int last) {
    assertThat(
            server.column(
                "SELECT message FROM hours WHERE search('%s', 'Europe/Paris') ORDER BY timestamp"
                    .formatted(search)))
        .isEqualTo(IntStream.rangeClosed(first, last).mapToObj(hour -> "hour " + hour).toList());
  }

  @Test
  void deleteTaskTakesTheZoneToo() {
    String predicate = "search('timestamp:2026-03-29', 'Europe/Paris')";

    assertThat(
            new Api(server, "any")
                .post(
                    "delete-tasks",
                    Map.of("index_id", "hours", "predicate_sql", predicate, "dry_run", true))
                .findValue("rows_matched")
                .asInt())
        .isEqualTo(23);
  }

  @Test
  void unknownZoneIsNamed() {
    assertThat(
            new Api(server, "any")
                .refusal(
                    400,
                    "POST",
                    "sql",
                    Map.of("query", "SELECT 1 FROM hours WHERE search('a', 'Mars')")))
        .contains("Unknown time zone \"Mars\"");
  }
}
