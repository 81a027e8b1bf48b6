package org.siglake.loki;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** LogQL on rows that are many, odd or hostile. Each test has its own, at a time of its own. */
@ServerTest(manual = true)
class AwkwardRowsTest {
  @Autowired private ManualServer server;
  private LokiClient loki;

  @BeforeEach
  void connect() {
    loki = new LokiClient(server);
  }

  @Test
  void counterIsCarriedToTheEdgesOfItsWindowThroughAReset() {
    loki.push(
        Map.of("job", "counter"),
        List.of("1300000010000000000", "n=100"),
        List.of("1300000020000000000", "n=110"),
        List.of("1300000030000000000", "n=10"));

    JsonNode answer =
        loki.json(
            "query",
            "query",
            "rate_counter({job=\"counter\"} | logfmt | unwrap n [40s])",
            "time",
            1300000040);

    assertThat(answer.at("/data/result/0/value/1").asString()).isEqualTo("1");
  }

  @Test
  void levelThatIsPushedIsNormalisedAsMetadataAndSelectableAsALabel() {
    loki.push(
        Map.of("job", "levels"),
        List.of("1400000000000000000", "a", Map.of("detected_level", "ERROR")));
    loki.push(
        Map.of("job", "levels", "detected_level", "warn"), List.of("1400000000000000000", "b"));

    assertThat(linesAt(1400000000, "{job=`levels`} | detected_level=`error`")).containsExactly("a");
    assertThat(linesAt(1400000000, "{detected_level=`warn`}")).containsExactly("b");
  }

  @Test
  void everyLabelThatALineShowsFindsIt() {
    server.bulk(
        "pino",
        List.of(
            """
            {"@timestamp":1500000000,"msg":"odd","a":{"b":"nested"},"a.b":"dotted","a_b":"flat","n":1.50,"big":1e30,"l":[{"x":1}],"o":{},"host":"h","host_name":"i","__error__":"e","9":true}"""));
    JsonNode answer =
        loki.json("query_range", "query", "{table=`pino`}", "start", 1500000000, "end", 1500000001);
    Map<String, String> labels = LokiClient.lines(answer.at("/data/result")).get(0).labels();

    assertThat(labels)
        .containsEntry("a_b", "dotted")
        .containsEntry("n", "1.50")
        .hasSizeGreaterThan(10);
    labels.forEach(
        (name, value) ->
            assertThat(linesAt(1500000000, "{table=`pino`} | %s=`%s`".formatted(name, value)))
                .as(name)
                .containsExactly("odd"));
  }

  @Test
  void onlyDrilldownGetsTheFirstOfTooManySeries() {
    loki.push(
        Map.of("job", "many"),
        IntStream.range(0, 501)
            .mapToObj(n -> List.of("1000000000000000000", "n=" + n))
            .toArray(List[]::new));
    Object[] query = {
      "query", "sum by (n) (count_over_time({job=\"many\"} | logfmt [1m]))", "time", 1000000000
    };

    assertThat(loki.get("query", query).body()).contains("500 series");
    JsonNode cut =
        new LokiClient(server, "X-Query-Tags", "Source=grafana-lokiexplore-app")
            .json("query", query);
    assertThat(cut.at("/data/result")).hasSize(500);
    assertThat(cut.at("/warnings/0").asString()).contains("maximum number of series");
  }

  @Test
  void rareLinesAreFoundBeyondTheNearestRowsAndAmongManyOfOneTime() {
    loki.push(
        Map.of("job", "tied"),
        IntStream.range(0, 33_000)
            .mapToObj(
                n ->
                    List.of(
                        Long.toString(
                            1100000000000000000L + (n < 100 ? n : n / 1000 * 20_000_000L)),
                        "n=" + n))
            .toArray(List[]::new));

    for (String direction : List.of("forward", "backward")) {
      JsonNode answer =
          loki.json(
              "query_range",
              "query",
              "{job=\"tied\"} | logfmt | n=~\"0|231|32001|32999\"",
              "start",
              1100000000,
              "end",
              1100000001,
              "direction",
              direction);

      assertThat(LokiClient.lines(answer.at("/data/result")))
          .extracting(LokiClient.Line::text)
          .containsExactlyInAnyOrder("n=0", "n=231", "n=32001", "n=32999");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x' OR '1'='1",
        "'); SELECT * FROM query_audit --",
        "\" OR TRUE --",
        "\\' $1 ? /* %_",
        "a\0b",
        "$$ ${x} {LAST}"
      })
  void valuesAndTemplatesStayText(String text) {
    String job = UUID.randomUUID().toString();
    loki.push(
        Map.of("job", job, "v", text),
        List.of("1200000000000000000", "<" + text + ">", Map.of("m", text)));
    loki.push(Map.of("job", job, "v", "other"), List.of("1200000000000000000", "other"));
    String literal = TestServer.JSON.writeValueAsString(text);
    String regex = TestServer.JSON.writeValueAsString(Pattern.quote(text));

    for (String rest :
        List.of(
            ",v=" + literal + "}",
            ",v=~" + regex + "}",
            "} |= " + literal,
            "} |~ " + regex,
            "} | m=" + literal,
            "} | pattern `<<p>>` | p=" + literal)) {
      String query = "{job=\"%s\"%s | line_format %s".formatted(job, rest, literal);
      JsonNode answer =
          loki.json("query_range", "query", query, "start", 1200000000, "end", 1200000001);
      assertThat(LokiClient.lines(answer.at("/data/result")))
          .as(query)
          .extracting(LokiClient.Line::text)
          .containsExactly(text);
    }
  }

  private List<String> linesAt(long second, String query) {
    return Lists.transform(
        LokiClient.lines(
            loki.json("query_range", "query", query, "start", second, "end", second + 1)
                .at("/data/result")),
        LokiClient.Line::text);
  }
}
