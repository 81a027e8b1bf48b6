package org.siglake.loki;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.ManualServer;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/**
 * Holds our answers against those of a real Loki, from the directory that SIGLAKE_LOKI_ANSWERS
 * names.
 */
@EnabledIfEnvironmentVariable(
    named = "SIGLAKE_LOKI_ANSWERS",
    matches = ".+",
    disabledReason = "SIGLAKE_LOKI_ANSWERS must name a directory of a real Loki's answers")
class RecordedAnswersTest {
  private final Path recorded = Path.of(System.getenv("SIGLAKE_LOKI_ANSWERS"));

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyAnswerIsLokis(boolean merged, @TempDir Path directory) throws IOException {
    try (ManualServer server = ManualServer.start(directory)) {
      LokiClient loki = new LokiClient(server);
      String push = Files.readString(recorded.resolve("push.json"));
      if (merged) {
        pushAndMerge(loki, server, TestServer.JSON.readTree(push));
      } else {
        assertThat(loki.push(push).statusCode()).isEqualTo(204);
      }
      List<String> answers = Files.readAllLines(recorded.resolve("answers.jsonl"));
      assertThat(answers).isNotEmpty();
      assertAll(answers.stream().map(line -> () -> check(loki, TestServer.JSON.readTree(line))));
    }
  }

  private static void pushAndMerge(LokiClient loki, ManualServer server, JsonNode push)
      throws IOException {
    for (JsonNode stream : push.get("streams")) {
      assertThat(loki.push("{\"streams\":[" + stream + "]}").statusCode()).isEqualTo(204);
      server.drain();
    }
    LokiClient.merge(server, "loki");
  }

  private static void check(LokiClient loki, JsonNode recording) {
    String what = recording.get("params").toString();
    JsonNode expected = recording.get("answer");
    HttpResponse<String> answer =
        loki.get(
            recording.get("route").asString(),
            recording
                .get("params")
                .propertyStream()
                .flatMap(it -> Stream.of(it.getKey(), it.getValue().asString()))
                .toArray());
    assertThat(answer.statusCode())
        .as("%s: %s", what, answer.body())
        .isEqualTo(expected.get("status").asInt());
    if (answer.statusCode() != 200) {
      return;
    }
    JsonNode data = TestServer.JSON.readTree(answer.body()).get("data");
    if (expected.has("lines")) {
      assertThat(LokiClient.lines(data.get("result")))
          .as(what)
          .isEqualTo(
              expected
                  .get("lines")
                  .valueStream()
                  .map(
                      line ->
                          new LokiClient.Line(
                              line.get("time").asLong(),
                              line.get("line").asString(),
                              LokiClient.labels(line.get("labels"))))
                  .toList());
    } else if (expected.has("series")) {
      Map<List<Object>, Double> points = new HashMap<>();
      for (JsonNode series : expected.get("series")) {
        series
            .get("points")
            .forEach(
                point ->
                    points.put(
                        List.of(
                            LokiClient.labels(series.get("labels")), point.get(0).asLong() * 1000),
                        point.get(1).asDouble()));
      }
      LokiClient.assertSamePoints(LokiClient.points(data.get("result")), points, what);
    } else {
      assertThat(data).as(what).containsExactlyInAnyOrderElementsOf(expected.get("data"));
    }
  }
}
