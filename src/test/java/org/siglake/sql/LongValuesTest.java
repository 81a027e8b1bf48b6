package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** Long values keep their answers, and what would make far longer ones is refused beforehand. */
@ServerTest(flags = {"--memory-limit=768MiB", "--commit-max-age-secs=3600"})
class LongValuesTest {
  private static final int ROWS = 30;
  private static final int WORDS = 40_000;

  /** One text of 200 kB, and 2,048 short ones to join it with. */
  private static final String TABLES =
      """
      WITH one AS (SELECT max(raw) AS wide FROM events),
        many AS (SELECT unnest(string_to_array(repeat('ab', 1024), '')) AS letter)
      """;

  @Autowired private TestServer server;

  @BeforeAll
  static void start(@Autowired TestServer server) {
    List<String> documents =
        IntStream.range(0, ROWS)
            .mapToObj(
                n -> "{\"@timestamp\":" + (1_790_000_000 + n) + ",\"message\":\"" + line(n) + "\"}")
            .toList();
    server.bulkCommitted("events", documents.subList(0, ROWS - 2));
    server.bulk("events", documents.subList(ROWS - 2, ROWS));
  }

  private static String line(int n) {
    return (char) ('A' + n / 10) + Integer.toString(n % 10) + " aé ".repeat(WORDS);
  }

  @Test
  void longTextsComeWholeAndInOrder() {
    List<String> oldestFirst = IntStream.range(0, ROWS).mapToObj(LongValuesTest::line).toList();

    for (String order : List.of("timestamp", "raw", "1", "left(raw, 2)")) {
      assertThat(server.column("SELECT raw FROM events ORDER BY " + order).equals(oldestFirst))
          .as(order)
          .isTrue();
    }
    assertThat(server.column("SELECT raw AS r FROM events ORDER BY r DESC LIMIT 1 OFFSET 1"))
        .containsExactly(line(ROWS - 2));
    assertThat(server.column(TABLES + "SELECT wide FROM one, many LIMIT 3"))
        .containsExactly(line(ROWS - 1), line(ROWS - 1), line(ROWS - 1));
  }

  @Test
  void callThatCouldMakeTooMuchRunsIfItDoesNot() {
    String filler = "x".repeat(5000);
    int length = line(0).length();

    assertThat(
            server.number("SELECT max(length(replace(raw, 'A0', '" + filler + "'))) FROM events"))
        .isEqualTo(length - 2 + filler.length());
    assertThat(
            server.number(
                "SELECT max(length(regexp_replace(raw, '(A)0', '\\1"
                    + filler
                    + "', 'g'))) FROM events"))
        .isEqualTo(length - 1 + filler.length());
    assertThat(server.number("SELECT sum(cardinality(string_to_array(raw, 'é'))) FROM events"))
        .isEqualTo(ROWS * (WORDS + 1));
    assertThat(server.column("SELECT left(lower(raw), 1) FROM events GROUP BY 1 ORDER BY 1"))
        .containsExactly("a", "b", "c");
    assertThat(
            server.number(
                TABLES
                    + "SELECT sum(length(left(wide, length(letter)))) FROM one, (SELECT * FROM many LIMIT 9) few"))
        .isEqualTo(9);
  }

  static Stream<String> tooMuch() {
    String filler = "'" + "a".repeat(1000) + "'";
    Stream<String> ofOneValue =
        Stream.of(
            "replace(".repeat(2) + filler + (", 'a', " + filler + ")").repeat(2),
            "replace(wide, 'a', " + filler + ")",
            "regexp_replace(wide, '', " + filler + ", 'g')",
            "regexp_replace(wide, '.*', '" + "\\0".repeat(500) + "')",
            "concat(" + "wide, ".repeat(300) + "wide)",
            "concat_ws(wide" + ", 'a'".repeat(300) + ")",
            "array_to_string(string_to_array(wide, ' '), " + filler + ")",
            "ARRAY[" + "wide, ".repeat(300) + "wide]");
    Stream<String> ofEachRow =
        Stream.of(
            "wide || letter",
            "substr(wide, length(letter))",
            "translate(wide, letter, 'é')",
            "greatest(wide, letter)",
            "string_to_array(wide, letter)",
            "regexp_split_to_array(wide, letter)");
    return Stream.of(
            ofOneValue.map(value -> "SELECT max(length(CAST(" + value + " AS text))) FROM one"),
            ofEachRow.map(
                value -> "SELECT max(length(CAST(" + value + " AS text))) FROM one, many"),
            Stream.of(
                "SELECT letter FROM one, many ORDER BY wide, letter OFFSET 1",
                "SELECT rank() OVER (ORDER BY wide, letter) FROM one, many",
                "SELECT " + "wide, ".repeat(300) + "wide FROM one"))
        .flatMap(queries -> queries);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("tooMuch")
  void refusesToMakeMoreThanTheMemoryLimitAllows(String query) {
    assertThat(SampleServer.refusal(server, 400, TABLES + query))
        .containsPattern("would take \\d+ MiB, and the most is \\d+ MiB")
        .contains("--memory-limit");
  }
}
