package org.siglake.loki;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.siglake.compaction.merge.Merger;
import org.siglake.mapping.EventTime;
import org.siglake.testing.ManualServer;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Pushes and reads as Loki's clients do. */
record LokiClient(TestServer server, String... headers) {
  static final String PUSH = "/loki/api/v1/push";

  /** A line of an answer, with its stream's labels. */
  record Line(long nanos, String text, Map<String, String> labels) {}

  HttpResponse<String> push(String json) {
    return server.postIngest(
        PUSH,
        json,
        Stream.concat(Stream.of("Content-Type", "application/json"), Stream.of(headers))
            .toArray(String[]::new));
  }

  /** Each entry is a time, a line and perhaps a map of metadata. */
  void push(Map<String, String> labels, List<?>... entries) {
    HttpResponse<String> answer =
        push(
            TestServer.JSON.writeValueAsString(
                Map.of("streams", List.of(Map.of("stream", labels, "values", entries)))));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(204);
  }

  HttpResponse<String> get(String route, Object... parameters) {
    return TestServer.get(url(route, parameters), headers);
  }

  String url(String route, Object... parameters) {
    return server.queryUrl() + "/loki/api/v1/" + route + "?" + form(parameters);
  }

  static String form(Object... parameters) {
    return Lists.partition(List.of(parameters), 2).stream()
        .map(
            pair ->
                URLEncoder.encode(pair.get(0).toString(), UTF_8)
                    + "="
                    + URLEncoder.encode(pair.get(1).toString(), UTF_8))
        .collect(Collectors.joining("&"));
  }

  JsonNode json(String route, Object... parameters) {
    return TestServer.expect(200, get(route, parameters));
  }

  /** Those of the last hour. */
  List<Line> lines(String query) {
    return lines(json("query_range", "query", query, "limit", 5000).at("/data/result"));
  }

  /** By time, and without the wording of errors. */
  static List<Line> lines(JsonNode streams) {
    return streams
        .valueStream()
        .flatMap(
            stream ->
                stream
                    .get("values")
                    .valueStream()
                    .map(
                        entry ->
                            new Line(
                                entry.get(0).asLong(),
                                entry.get(1).asString(),
                                labels(stream.get("stream")))))
        .sorted(comparingLong(Line::nanos))
        .toList();
  }

  /** The points of a matrix or a vector, by their labels and their times in milliseconds. */
  static Map<List<Object>, Double> points(JsonNode result) {
    Map<List<Object>, Double> points = new HashMap<>();
    for (JsonNode series : result) {
      for (JsonNode point :
          series.has("value") ? List.of(series.get("value")) : series.get("values")) {
        List<Object> key =
            List.of(labels(series.get("metric")), Math.round(point.get(0).asDouble() * 1000));
        assertThat(
                points.put(key, Double.valueOf(point.get(1).asString().replace("Inf", "Infinity"))))
            .isNull();
      }
    }
    return points;
  }

  static void assertSamePoints(
      Map<List<Object>, Double> actual, Map<List<Object>, Double> expected, String query) {
    assertThat(actual.keySet()).as(query).isEqualTo(expected.keySet());
    expected.forEach(
        (key, value) ->
            assertThat(actual.get(key))
                .as("%s at %s", query, key)
                .isCloseTo(value, within(1e-8 * Math.max(1, Math.abs(value)))));
  }

  static Map<String, String> labels(JsonNode object) {
    Map<String, String> labels = new TreeMap<>();
    object.forEachEntry((name, value) -> labels.put(name, value.asString()));
    labels.remove("__error_details__");
    return labels;
  }

  static String now() {
    return Long.toString(EventTime.toNanos(Instant.now().minusSeconds(5)));
  }

  /** Small files are merged once they have been known for a while. */
  static void merge(ManualServer server, String index) {
    Merger merger = server.bean(Merger.class);
    merger.step(server.table(index), () -> {});
    server.clock.advance(Duration.ofDays(2));
    merger.step(server.table(index), () -> {});
    server.clock.advance(Duration.ofDays(-2));
    assertThat(server.sql("SELECT * FROM " + index).at("/cost/files_considered").asInt()).isOne();
  }
}
