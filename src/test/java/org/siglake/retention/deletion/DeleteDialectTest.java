package org.siglake.retention.deletion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What makes queries easier to type never makes a task delete more. */
class DeleteDialectTest extends DeleteFixture {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          n = $1                                                      | no value for parameter 1
          n = generate_series(1, 9)                                   | a function that gives rows
          time_bucket('6M', timestamp) < '2026-01-01'                 | no clear unit
          timestamp = ANY (ARRAY['26-10-05'])                         | does not start with a date
          json_value(attributes, '$.version') = 2                     | Quote the number
          """)
  void refusesWhatCouldMeanOtherRows(String predicate, String error) {
    JsonNode answer = expect(400, post(Map.of("index_id", index, "predicate_sql", predicate)));

    assertThat(answer.get("error").asString()).contains(error);
  }

  @Test
  void deletesByContainmentOnlyTheValueOfThatType() throws IOException {
    server.commit(
        index,
        document(1, "user", Map.of("id", 7)),
        document(2, "user", Map.of("id", "7")),
        document(3, "user.id", 7),
        row(4));

    submit("attributes @> '{\"user\": {\"id\": 7}}' AND attributes ? 'user'");
    runTasks();

    assertThat(numbers()).containsExactly(2, 3, 4);
  }

  @Test
  void aPatternCoversNeitherEventsNorANameWithDots() throws IOException {
    server.commit("events", "{\"message\":\"kept\"}");

    for (String pattern : List.of("event*", "*.*")) {
      assertThat(post(Map.of("index_id", pattern, "predicate_sql", "true")).statusCode())
          .isEqualTo(404);
    }
    assertThat(server.column("SELECT raw FROM \"event*\"")).contains("kept");
  }
}
