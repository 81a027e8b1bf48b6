package org.siglake.retention.deletion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A task deletes what its request says, or refuses it. */
class DeleteReadingTest extends DeleteFixture {
  private static final Instant MONDAY = Instant.parse("2026-10-05T12:00:00Z");

  @Test
  void refusesABoundThatCouldMeanAnotherTime() {
    List<Object> bounds =
        List.of(
            "20270105",
            20270105,
            "2027",
            1,
            -3600,
            "2027010512",
            202701051200L,
            "20270105120000",
            "2701051200",
            "1790000000.5",
            1.79e9,
            "1e9",
            "",
            "2027-01-05",
            "2027-01-05T12:00:00",
            "2027-01-05 12:00",
            "05/01/2027",
            "2027-01-05T12:00:00.0000000001Z",
            "2027-02-30T12:00:00Z",
            true);
    for (Object bound : bounds) {
      for (String key : List.of("start_ts", "end_ts")) {
        assertThat(
                expect(400, post(Map.of("index_id", index, "predicate_sql", "true", key, bound)))
                    .get("error")
                    .asString())
            .contains(key + " must be a time", "2026-10-01T12:00:00Z");
      }
    }
  }

  @Test
  void readsEachClearFormOfABound() {
    long seconds = MONDAY.getEpochSecond();
    List<Object> forms =
        List.of(
            seconds,
            seconds * 1000,
            seconds + "000000",
            seconds * 1_000_000_000,
            "2026-10-05 14:00:00+02:00",
            "2026-10-05t12:00:00.000z");
    for (Object form : forms) {
      JsonNode task =
          expect(201, post(Map.of("index_id", index, "predicate_sql", "true", "end_ts", form)));
      assertThat(Instant.parse(task.get("end_ts").asString())).isEqualTo(MONDAY);
    }
  }

  @Test
  void boundWithinAMicrosecondGoesByTheNanoseconds() throws IOException {
    for (int nanos : List.of(100, 500, 1100, 1500)) {
      server.bulk(
          "events",
          List.of(
              "{\"message\":\"%d\",\"@timestamp\":\"%s\"}"
                  .formatted(nanos, MONDAY.plusNanos(nanos))));
    }
    server.drain();

    expect(
        201,
        post(
            Map.of(
                "index_id",
                "events",
                "predicate_sql",
                "true",
                "start_ts",
                MONDAY.plusNanos(300).toString(),
                "end_ts",
                MONDAY.plusNanos(1300).toString())));
    runTasks();

    assertThat(server.column("SELECT raw FROM events ORDER BY timestamp_ns"))
        .containsExactly("100", "1500");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          search('deploy -✅')                     | "✅" has no letter or digit
          search('deploy ✅')                      | "✅" has no letter or digit
          search('deploy - prod')                  | "-" has no letter or digit
          search('deploy✅')                       | drops the "✅"
          search('"deploy ✅"')                    | drops the "✅"
          search('c++')                            | drops the "+"
          search('ann@example.com')                | drops the "@"
          search('user: ann')                      | may be a field or a word
          search('user=ann')                       | may be a field or a word
          search('who:ann or who:bob')             | may be a field or a word
          search('n: many')                        | holds numbers
          search('*:ann')                          | Name the field
          search('10.0.0.0/8')                     | needs a field
          search('detected_level:debug')           | is a guess
          detected_level <> 'error'                | is a guess
          field('detected_level') = 'debug'        | is a guess
          search(' ')                              | the search is empty
          search('deploy ()')                      | "()" has no letter or digit
          search('n:(-5 OR -6)')                   | may be its sign
          search('-zone:*prod')                    | only a final *
          search('-message:prod')                  | Exclude the word alone
          search('size:>large')                    | not a plain number
          search('id:>9007199254740993')           | not a plain number
          search('timestamp:>2026-10')             | does not start with a date
          search('timestamp:<now-6m')              | minutes or months
          search('route:"10.0.0.0/8"')             | a network or a text
          search('-status:200,500')                | is one value
          search('-status:5xx')                    | is no pattern
          NOT search('disk or timeout')            | "or" is a word here
          search('a') = false                      | only with AND, OR and NOT
          match_terms(message, 'deploy -prod')     | drops the "-"
          match_any(message, 'ann@example.com')    | drops the "@"
          match_any(message, 'a OR b')             | only search() has operators
          match_phrase(message, '$100')            | drops the "$"
          match_prefix(message, 'ann ')            | drops the " "
          attr_get(attributes, 'version') = 2      | Quote the number
          message IN (7, 8)                        | Quote the number
          timestamp > '26-10-05'                   | does not start with a date
          timestamp NOT IN ('20261005')            | does not start with a date
          timestamp < now() - INTERVAL '30'        | no clear unit
          timestamp < now() - '6M'                 | no clear unit
          timestamp < to_timestamp(1790000000000)  | takes seconds
          """)
  void refusesAPredicateThatItCannotReadExactly(String predicate, String error) {
    JsonNode answer = expect(400, post(Map.of("index_id", index, "predicate_sql", predicate)));

    assertThat(answer.get("error").asString()).contains("can read exactly", error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          search('deploy -message:failed')             | Exclude the word alone
          user_id IS NULL                              | Unknown column
          timestamp_ns >= 1798675200000                | in nanoseconds
          search('timestamp_ns:>=1798675200')          | in nanoseconds
          """)
  void refusesWhatWouldMissAColumnOfEvents(String predicate, String error) {
    JsonNode answer = expect(400, post(Map.of("index_id", "events", "predicate_sql", predicate)));

    assertThat(answer.get("error").asString()).contains(error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          search('service.name:billing')                | 1
          search('-service.name:billing')               | 6
          attributes->>'host.name' IS NULL              | 6
          search('host.name:unknown')                   | 0
          host.name = 'a' AND message = 'one'           | 1
          search('level:debug')                         | 2
          search('-level:debug')                        | 3
          search('timestamp:2026-10-05')                | 1
          search('message.id:7')                        | 1
          attributes->>'message.id' = '7'               | 1
          search('message.items.sku:a')                 | 0
          search('id:* -status:200')                    | 0
          """)
  void readsAliasesAndOnlyARowsOwnLevel(String predicate, int rows) throws IOException {
    String events = "filebeat-" + index;
    server.commit(
        events,
        "{\"message\":\"one\",\"service.name\":\"billing\",\"host\":\"a\",\"level\":\"debug\"}",
        "{\"message\":\"two\",\"service.name\":\"billing-copy\",\"level\":\"DEBUG\"}",
        "{\"message\":\"no debug symbols\"}",
        "{\"message\":\"four\",\"level\":20}",
        "{\"message\":{\"id\":7},\"id\":\"other\",\"status\":200}",
        "{\"id\":7,\"items\":[{\"sku\":\"a\"}],\"status\":200.0}",
        "{\"message\":\"five\",\"@timestamp\":\"2026-10-05T23:00:00Z\"}");
    JsonNode answer =
        expect(200, post(Map.of("index_id", events, "predicate_sql", predicate, "dry_run", true)));
    assertThat(answer.get("rows_matched").asInt()).isEqualTo(rows);
  }

  @Test
  void findsAFieldByItsPathAndSparesAnExcludedValueWithinAnArrayOfObjects() throws IOException {
    deleteIndex();
    String email = "{\"name\": \"email\", \"type\": \"text\", \"path\": \"user.email\"}";
    server.createIndex(
        "{\"index_id\": \"%s\", %s}"
            .formatted(index, MAPPING.replace("}]}", "}, " + email + "]}")));
    server.commit(
        index,
        document(1, "user", Map.of("email", "ann@example.com")),
        document(2, "user", Map.of("email", "mary.ann@example.com")),
        document(3, "users", List.of(Map.of("email", "ann@example.com"))),
        row(4));

    assertThat(dryRun("search('user.email:ann@example.com')").get("rows_matched").asInt()).isOne();
    submit("search('-user.email:ann@example.com -users.email:ann@example.com')");
    runTasks();

    assertThat(numbers()).containsExactly(1, 3);
  }

  @Test
  void queryRoundsNoTextThatItComparesWithANumber() throws IOException {
    server.commit(
        index,
        document(1, "message", "2"),
        document(2, "message", "2.4"),
        document(5, "message", "1.5"));

    for (String test :
        List.of("message = 2", "message IN (2, 7)", "NOT 2 <> message", "n < '1.4'")) {
      assertThat(server.column("SELECT n FROM " + index + " WHERE " + test))
          .as(test)
          .containsExactly("1");
    }
    assertThat(server.column("SELECT n FROM " + index + " WHERE n IN ('4.6')")).isEmpty();
  }

  @Test
  void refusesStemsAndTakesTheRemedy() throws IOException {
    deleteIndex();
    server.createIndex(
        "{\"index_id\": \"%s\", %s}"
            .formatted(index, MAPPING.replace("\"text\"", "\"text\", \"tokenizer\": \"stem\"")));
    server.commit(index, document(1, "message", "Runs"), document(2, "message", "running"));

    assertThat(
            expect(400, post(Map.of("index_id", index, "predicate_sql", "search('runs')")))
                .toString())
        .contains("match_phrase(lower(COLUMN), 'runs')");
    submit("match_phrase(lower(message), 'runs')");
    runTasks();

    assertThat(numbers()).containsExactly(2);
  }

  @Test
  void refusesWhatItWouldIgnore() {
    String body = "{\"index_id\": \"%s\", \"predicate_sql\": \"true\"%%s}".formatted(index);

    assertThat(
            expect(400, server.postQuery(TASKS + "?dry_run=true", body.formatted(""))).toString())
        .contains("Put it in the body");
    for (String more :
        List.of(", \"dryRun\": true", ", \"dry_run\": \"yes\"", "} {\"dry_run\": true")) {
      expect(400, server.postQuery(TASKS, body.formatted(more)));
    }
    expect(400, server.postQuery(TASKS, body.formatted("").replace("true", "message = '\\ud800'")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          search('user.email:ann@example.com')             | 1 8
          search('user.email:(ann@example.com OR nobody)') | 1 8
          search('user.email:"ann@example.com"')           | 1 8
          search('user.email:ann*')                        | 1 4 8
          search('message:!=deploy n >= 5')                | 8 6 7
          search('message:deploy')                         | 5
          search('deploy')                                 | 5 6 7
          search('-user.email:ann@example.com')            | 2 4 5 6
          NOT search('user.email:ann@example.com')         | 2 4 5 6
          """)
  void fieldAndValueMeanTheWholeValue(String predicate, String gone) throws IOException {
    server.commit(
        index,
        document(1, "user", Map.of("email", "ann@example.com")),
        document(2, "user.email", "mary.ann@example.com"),
        document(3, "user.email", "Ann@example.com"),
        document(4, "user.email", "ann@example.com.au"),
        document(5, "message", "deploy"),
        document(6, "message", "deploy done"),
        document(7, "message", "deploy for user.email:ann@example.com"),
        document(8, "user.email", List.of("ann@example.com", "bob@example.com")));
    List<Integer> left = new ArrayList<>(numbers());
    Stream.of(gone.split(" ")).map(Integer::valueOf).forEach(left::remove);

    submit(predicate);
    runTasks();

    assertThat(numbers()).isEqualTo(left);
  }

  @Test
  @Tag("services")
  void searchThatIsTakenChoosesWhatItsTermsSay() throws IOException {
    Random random = Seeds.random();
    List<String> values = List.of("a", "a.b", "b-a", "a b", "5", "0.5", "-5", "✅", "a✅");
    server.commit(
        index,
        IntStream.range(0, values.size())
            .mapToObj(n -> document(n, "k", values.get(n)))
            .toArray(String[]::new));
    for (int round = 0; round < 20; round++) {
      String one = values.get(random.nextInt(values.size()));
      String other = values.get(random.nextInt(values.size()));
      boolean negated = random.nextBoolean();
      String search = "%s(k:\"%s\" OR k:\"%s\")".formatted(negated ? "-" : "", one, other);

      assertThat(dryRun("search('" + search + "')").get("rows_matched").asLong())
          .as(search)
          .isEqualTo(
              values.stream()
                  .filter(value -> negated != (value.equals(one) || value.equals(other)))
                  .count());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          search('deploy -✅')  |                      | failed
          search('who:ann')     |                      | failed
          true                  | 1970-08-23T14:35:05Z | failed
          search('!prod')       |                      | failed
          search('n:1 or n:2')  |                      | failed
          search('n:1 timestamp:<=2999-01-01') |       | failed
          attributes->>'@timestamp' IS NOT NULL |      | failed
          match_terms(attributes, 'ann') |             | failed
          attributes->>'$.who' = 'ann' |               | failed
          date_trunc('hour', timestamp, 'CET') > '2001-01-01' | | failed
          timestamp AT TIME ZONE 'UTC+05:30' > '2001-01-01' | | failed
          timestamp > '2001-01-01 00:00 UTC+05:30' |   | failed
          timezone(lower('UTC'), timestamp) > '2001-01-01' | | failed
          attributes->>'who' = 'ann' |                 | done
          search('deploy n:1')  | 2001-01-01T00:00:00Z | done
          """)
  void taskOfVersionOneRunsOnlyIfItsMeaningIsTheSame(String predicate, String start, String state)
      throws IOException {
    server.commit(index, "{\"n\":1,\"message\":\"deploy\",\"who\":\"ann\",\"was\":\"e\u0301\"}");
    String id = submit("false");
    ObjectNode record = (ObjectNode) TestServer.JSON.readTree(recordOf(id));
    ((ObjectNode) record.put("version", 1).get("task"))
        .put("predicate_sql", predicate)
        .put("start_ts", start)
        .remove("copies");
    Files.writeString(recordOf(id), record.toString());

    runTasks();

    assertThat(task(id).get("state").asString()).isEqualTo(state);
    assertThat(numbers()).hasSize(state.equals("failed") ? 1 : 0);
  }

  @Test
  void patternCoversEachIndexThatItMatchesAsOneTask() throws IOException {
    server.commit("logstash-a1", row(1), row(2));
    server.commit("logstash-b1", row(1));
    server.bulk("logstash-a2", List.of(row(1), row(1)));
    Map<String, Object> request =
        new HashMap<>(
            Map.of("index_id", "logstash-a*", "predicate_sql", "search('n:1')", "dry_run", true));
    assertThat(expect(200, post(request)).findValuesAsString("rows_matched"))
        .containsExactly("3", "1", "2");

    request.remove("dry_run");
    String id = expect(201, post(request)).get("task_id").asString();
    server.bulk("logstash-a3", List.of(row(1)));
    runTasks();
    assertThat(task(id).get("state").asString()).isEqualTo("running");
    server.drain();
    runTasks();

    assertDone(id, 3, 2);
    assertThat(server.column("SELECT _index FROM \"logstash-*\" ORDER BY 1"))
        .containsExactly("logstash-a1", "logstash-a3", "logstash-b1");
    assertThat(expect(200, TestServer.get(server.queryUrl() + TASKS)).findValuesAsString("task_id"))
        .containsOnlyOnce(id);
  }

  @Test
  void patternIsRefusedWholeIfItWouldMissAnIndex() throws IOException {
    server.commit(index, row(1));
    server.bulk(index + "-new", List.of(row(1)));
    Map<String, Object> request = Map.of("index_id", index + "*", "predicate_sql", "n = 1");
    assertThat(expect(409, post(request)).toString()).contains(index + "-new", "rows wait");

    server.createIndex(
        "{\"index_id\": \"%s-new\", %s}".formatted(index, MAPPING.replace("\"n\"", "\"m\"")));
    assertThat(expect(400, post(request)).toString()).contains(index + "-new", "Unknown column");
    expect(404, post(Map.of("index_id", "ev*", "predicate_sql", "true")));

    runTasks();
    assertThat(numbers()).containsExactly(1);
  }
}
