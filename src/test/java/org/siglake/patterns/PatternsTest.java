package org.siglake.patterns;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.logql.pipeline.PatternParser;
import org.siglake.testing.ManualServer;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

class PatternsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          Dec  1 06:55:46 sshd[24200]: Invalid user ann from 10.0.0.1 port 22 ssh2 ~ Dec 10 07:00:01 sshd[7]: Invalid user bob from 10.9.8.7 port 9 ssh2 ~ <_> sshd[<_>]: Invalid user <_> from <_> port <_> ssh2
          {"msg":"order paid","id":"0af7651916cd43dd","took":1.5} ~ {"msg":"order paid","id":"deadbeefdeadbeef","took":20} ~ {"msg":"order paid","id":"<_>","took":<_>}
          GET /carts/17?x=1 took 5ms ~ GET /carts/550e8400-e29b-41d4-a716-446655440000?x=2 took 1.2s ~ GET /carts/<_>?x=<_> took <_>
          job=mail msg=done ~ job=mail msg=failed ~ job=mail msg=failed
          saw <b> here ~ saw <b> here ~ saw <_> here
          """)
  void secondLineJoinsTheFirstIfTheyDifferOnlyInValues(
      String first, String second, String template) {
    LineClusters drain = new LineClusters();
    drain.add("info", first);

    assertThat(drain.add("info", second).template()).isEqualTo(template);
  }

  @Test
  void everyTemplateFindsItsLinesByItsRegexAndAsAFilterOfLogQl() {
    Random random = Seeds.random();
    List<String> pieces =
        List.of(
            "user",
            "ok",
            "17",
            "a=",
            "\"",
            " ",
            " ",
            "  ",
            ":",
            "/",
            "<",
            ">",
            "<_>",
            "Dec 1",
            "é",
            "\n",
            "\\",
            "😀",
            "x ".repeat(60),
            "y".repeat(900));
    LineClusters drain = new LineClusters();
    Map<String, LineClusters.Cluster> clusters = new HashMap<>();
    for (int i = 0; i < 1000; i++) {
      String line =
          random
              .ints(random.nextInt(9), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      clusters.put(
          line,
          drain.add(
              "info",
              line.substring(
                  0,
                  line.offsetByCodePoints(
                      0, Math.min(line.codePointCount(0, line.length()), Tokens.MAX_CHARS)))));
    }

    clusters.forEach(
        (line, cluster) ->
            assertThat(com.google.re2j.Pattern.matches(LineClusters.regex(List.of(cluster)), line))
                .as(line)
                .isTrue());
    clusters.forEach(
        (line, cluster) ->
            assertThat(PatternParser.needle(cluster.template()).isIn(line))
                .as("%s for %s", cluster.template(), line)
                .isTrue());
  }

  @Test
  void lineThatIsCutBetweenTwoWordsEndsInAHole() {
    String read = "y".repeat(Tokens.MAX_CHARS - 1) + " ";

    String template = new LineClusters().add("info", read).template();

    assertThat(PatternParser.needle(template).isIn(read + "and more")).isTrue();
  }

  @Test
  void routeEstimatesCountsFromASampleOfTheMatchingRows(@TempDir Path directory)
      throws IOException {
    try (ManualServer server = ManualServer.start(directory)) {
      String document = "{\"@timestamp\":%d,\"message\":\"%s %d\"}";
      server.commit(
          "events",
          IntStream.range(0, 24_000)
              .mapToObj(
                  n ->
                      document.formatted(
                          1790000040 + n / 200, n % 3 == 0 ? "ERROR lost order" : "paid order", n))
              .toArray(String[]::new));
      String url = server.queryUrl() + "/api/v1/patterns?step=60";

      JsonNode all = TestServer.expect(200, TestServer.get(url));
      assertThat(all.get("sampled").asInt()).isBetween(9900, 10_100);
      assertThat(all.findValuesAsString("pattern"))
          .containsExactly("paid order <_>", "ERROR lost order <_>");
      assertThat(all.at("/patterns/0/count").asInt()).isBetween(15_800, 16_200);
      assertThat(
              TestServer.expect(200, TestServer.get(url + "&search=lost&index=events"))
                  .get("patterns"))
          .hasToString(
              "[{\"pattern\":\"ERROR lost order <_>\",\"regex\":\"(?s)^(?:ERROR lost order \\\\S+)$\",\"level\":\"error\",\"count\":8000,\"example\":\"ERROR lost order 0\",\"samples\":[[1790000040,4000],[1790000100,4000]]}]");
    }
  }
}
