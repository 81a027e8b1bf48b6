package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** The default limits on a statement, on an answer and on memory. */
@ExtendWith(SampleServer.class)
class LimitsTest {
  @ParameterizedTest
  @CsvSource({
    "'(', ')'",
    "abs(, )",
    "'(SELECT ', ')'",
    "'CASE WHEN true THEN ', ' END'",
    "'1 * ', ''"
  })
  void nestsUpToTheLimitAndNoFurther(String open, String close, TestServer server) {
    IntFunction<String> nested =
        depth -> "SELECT " + open.repeat(depth) + "1" + close.repeat(depth);

    assertThat(server.number(nested.apply(199))).isEqualTo(1);
    assertThat(SampleServer.refusal(server, 400, nested.apply(2000)))
        .endsWith("The SQL is nested more deeply than the limit of 200 levels.");
  }

  @Test
  void aLongListIsNotNesting(TestServer server) {
    IntFunction<String> ors =
        count -> "SELECT count(*) FROM logs WHERE id = 1" + " OR id = 2".repeat(count);

    assertThat(server.number(ors.apply(1000))).isEqualTo(2);
    assertThat(
            server.number("SELECT count(*) FROM logs WHERE id IN (1" + ", 2".repeat(15_000) + ")"))
        .isEqualTo(2);
    assertThat(SampleServer.refusal(server, 400, ors.apply(50_000)))
        .contains("limit of 20000 tokens");
  }

  @ParameterizedTest
  @CsvSource({"nullif(, ', 2)'", "'CASE ', ' WHEN 1 THEN 1 WHEN 2 THEN 2 END'"})
  void refusesWhatWouldDoubleAtEachLevel(String open, String close, TestServer server) {
    assertThat(
            SampleServer.refusal(server, 400, "SELECT " + open.repeat(60) + "1" + close.repeat(60)))
        .startsWith("The query is too complex.");
  }

  @Test
  void refusesTextOverTheLimit(TestServer server) {
    assertThat(SampleServer.refusal(server, 413, "SELECT '" + "é".repeat(1 << 19) + "'"))
        .isEqualTo("The SQL text is longer than the limit of 1048576 bytes.");
    assertThat(SampleServer.refusal(server, 413, " ".repeat(7 << 20)))
        .contains("limit of 1048576 bytes");
  }

  @Test
  void cutsAnAnswerAtTheRowLimit(TestServer server) {
    JsonNode answer =
        server.sql("SELECT a.id * 600 + b.id AS n FROM logs a, logs b ORDER BY n DESC");

    assertThat(answer.get("truncated").asBoolean()).isTrue();
    assertThat(answer.get("max_rows").asInt()).isEqualTo(100_000);
    assertThat(answer.get("row_count").asInt()).isEqualTo(100_000);
    assertThat(answer.get("rows").valueStream().map(row -> row.get("n").asInt()).toList())
        .isEqualTo(IntStream.range(0, 100_000).mapToObj(i -> 359_999 - i).toList());
  }

  @Test
  void spillsGroupsThatOutgrowMemory(TestServer server) {
    JsonNode answer =
        server.sql(
            """
            SELECT count(*) AS n FROM (
              SELECT DISTINCT concat_ws('/', repeat('x', 100), a.id, b.id, s.service)
              FROM logs a, logs b, services s)
            """);

    assertThat(answer.at("/rows/0/n").asInt()).isEqualTo(600 * 600 * 4);
    assertThat(answer.at("/stats/spill_bytes").asLong()).isPositive();
  }

  @Test
  void refusesWhatOutgrowsMemory(TestServer server) {
    String wide = "(SELECT repeat('x', 700) || a.id || '/' || b.id AS text FROM logs a, logs b)";

    String refusal =
        SampleServer.refusal(server, 503, "SELECT cardinality(array_agg(text)) FROM " + wide);

    assertThat(refusal).startsWith("The query ran out of memory.");
  }
}
