package org.siglake.loki;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.siglake.loki.PlainPipelines.Part;
import org.siglake.loki.PlainPipelines.Row;
import org.siglake.testing.ManualServer;
import org.siglake.testing.Seeds;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/**
 * Random queries on rows in merged files, small files and the buffer, against a plain evaluator.
 */
@ServerTest(manual = true)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LogQlPropertyTest {
  private static final int QUERIES = Integer.getInteger("queries", 120);
  private static final long SECOND = 1_000_000_000;
  private static final long START = 1_790_000_040 * SECOND;

  private static final List<String> LINES =
      List.of(
          "{\"level\":\"LEVEL\",\"status\":NUMBER,\"user\":{\"id\":\"u1\"},\"took\":2.5}",
          "{\"level\":\"LEVEL\",\"app\":\"web\",\"st\\u0061tus\": NUMBER,\"user_id\":\"\\u00751\",\"tags\":[1]}",
          "{\"level\":\"LEVEL\",\"upstream\":{\"status\":200},\"status\":\"NUMBER\",\"trace\":null}",
          "{\"level\":\"LEVEL\",\"status\":\"NUMBER OK\",\"took\":NUMBER}",
          "level=LEVEL status=NUMBER user_id=u1 took=7 msg=\"time é\"",
          "level=LEVEL status=NUMBER,200 app=a.b env= trace=t1",
          "LEVEL Timeout at 100% of C:\\ it's NUMBER");

  @Autowired private ManualServer server;
  private final List<Row> rows = new ArrayList<>();

  @BeforeAll
  void load() throws IOException {
    PlainPipelines random = new PlainPipelines(Seeds.random());
    // On the edges of windows, and a nanosecond to either side.
    List<Long> times =
        new ArrayList<>(
            LongStream.range(0, 360)
                .map(n -> START + n / 3 * 5 * SECOND + n % 3 - 1)
                .boxed()
                .toList());
    Collections.shuffle(times, random.random());
    List<List<Long>> batches = Lists.partition(times, 45);
    for (int batch = 0; batch < batches.size(); batch++) {
      send(batches.get(batch), random);
      if (batch < batches.size() - 2) {
        server.drain();
      }
      if (batch == 4) {
        LokiClient.merge(server, "loki");
        LokiClient.merge(server, "events");
      }
    }
    rows.sort(comparingLong(row -> row.nanos));
  }

  private void send(List<Long> times, PlainPipelines random) {
    List<Object> streams = new ArrayList<>();
    List<String> documents = new ArrayList<>();
    for (long nanos : times) {
      String level = random.oneOf(List.of("info", "error"));
      String line =
          random
              .oneOf(LINES)
              .replace("LEVEL", level)
              .replace("NUMBER", random.oneOf(List.of("200", "500", "503")));
      String app = random.oneOf(List.of("api", "web", "a.b", "it's"));
      Map<String, String> stream = new HashMap<>(Map.of("service_name", app));
      Map<String, String> metadata =
          new HashMap<>(
              random.oneOf(List.of(Map.of(), Map.of("trace", "t1"), Map.of("status", "503"))));
      if (random.random().nextInt(3) > 0) {
        stream.put("app", app);
        // A label of some streams, and metadata in others.
        random.oneOf(List.of(stream, metadata, new HashMap<String, String>())).put("env", "prod");
        streams.add(
            Map.of(
                "stream",
                stream,
                "values",
                List.of(List.of(Long.toString(nanos), line, Map.copyOf(metadata)))));
      } else {
        String pod = random.oneOf(List.of("p1", "p2"));
        Map<String, Object> document = new HashMap<>(metadata);
        document.putAll(
            Map.of(
                "@timestamp",
                Instant.EPOCH.plusNanos(nanos).toString(),
                "message",
                line,
                "source",
                app));
        document.putAll(
            random.oneOf(
                List.of(
                    Map.of("k8s.pod.name", pod), Map.of("kubernetes", Map.of("pod_name", pod)))));
        documents.add(TestServer.JSON.writeValueAsString(document));
        stream.putAll(Map.of("table", "events", "k8s_pod_name", pod));
      }
      metadata.put("detected_level", level);
      rows.add(new Row(nanos, line, stream, metadata));
    }
    assertThat(
            new LokiClient(server)
                .push(TestServer.JSON.writeValueAsString(Map.of("streams", streams)))
                .statusCode())
        .isEqualTo(204);
    server.bulk("events", documents);
  }

  @Test
  void linesAreThoseOfThePlainEvaluator() {
    PlainPipelines random = new PlainPipelines(Seeds.random(1));
    for (int i = 0; i < QUERIES; i++) {
      Part query = random.selection();
      long start = time(random, 0);
      long end = time(random, 300);
      int limit = random.oneOf(List.of(1, 3, 20, 1000));
      boolean forward = random.random().nextBoolean();
      List<Row> all = passing(query).filter(row -> row.nanos >= start && row.nanos < end).toList();
      List<Row> first = (forward ? all : Lists.reverse(all)).stream().limit(limit).toList();

      JsonNode answer =
          new LokiClient(server)
              .json(
                  "query_range",
                  "query",
                  query.text(),
                  "start",
                  start,
                  "end",
                  end,
                  "limit",
                  limit,
                  "direction",
                  forward ? "forward" : "BACKWARD");

      assertThat(LokiClient.lines(answer.at("/data/result")))
          .as(query.text())
          .containsExactlyInAnyOrderElementsOf(
              Lists.transform(first, row -> new LokiClient.Line(row.nanos, row.line, row.labels)));
    }
  }

  @Test
  void metricsAreThoseOfThePlainEvaluator() {
    PlainPipelines random = new PlainPipelines(Seeds.random(2));
    for (int i = 0; i < QUERIES; i++) {
      Part logs = random.selection();
      String function =
          random.oneOf(
              List.of(
                  "count", "count", "count", "bytes", "sum", "avg", "max", "first", "last",
                  "stdvar"));
      if (!List.of("count", "bytes").contains(function)) {
        logs =
            logs.then(
                new Part(
                    "| unwrap status | __error__=\"\"",
                    row ->
                        Doubles.tryParse(row.get("status")) != null
                            && row.get(PlainPipelines.ERROR).isEmpty()));
      } else if (random.random().nextBoolean()) {
        logs =
            logs.then(new Part("| __error__=\"\"", row -> row.get(PlainPipelines.ERROR).isEmpty()));
      } else {
        logs = logs.then(new Part("| drop __error__", row -> true));
      }
      checkMetric(function, logs, random);
    }
  }

  private void checkMetric(String function, Part logs, PlainPipelines random) {
    int range = random.oneOf(List.of(5, 20, 60, 90, 1000));
    int offset = random.oneOf(List.of(0, 0, 15));
    long step = random.oneOf(List.of(20, 60, 140)) * SECOND;
    List<String> by = Stream.generate(random::label).limit(random.random().nextInt(3)).toList();
    String query =
        (List.of("count", "bytes", "sum").contains(function)
                ? "sum(%s_over_time(%s [%ds] offset %ds)) by (%s)"
                : "%s_over_time(%s [%ds] offset %ds) by (%s)")
            .formatted(function, logs.text(), range, offset, String.join(",", by));
    boolean instant = random.random().nextInt(4) == 0;
    long start = time(random, 0);
    long end = time(random, 300);
    Map<List<Object>, Double> expected = new HashMap<>();
    List<Row> passed = passing(logs).toList();
    for (long time = instant ? end : start / step * step;
        time < end + (instant ? 1 : step);
        time += step) {
      long millis = time / 1_000_000;
      long last = time - offset * SECOND;
      passed.stream()
          .filter(row -> row.nanos > last - range * SECOND && row.nanos <= last)
          .collect(groupingBy(row -> new TreeMap<>(Maps.filterKeys(row.labels, by::contains))))
          .forEach(
              (labels, window) -> expected.put(List.of(labels, millis), valueOf(function, window)));
    }

    JsonNode answer =
        new LokiClient(server)
            .json(
                instant ? "query" : "query_range",
                "query",
                query,
                "start",
                start,
                "end",
                end,
                "time",
                end,
                "step",
                step / SECOND);

    LokiClient.assertSamePoints(LokiClient.points(answer.at("/data/result")), expected, query);
  }

  private static double valueOf(String function, List<Row> window) {
    if (function.equals("count") || function.equals("bytes")) {
      return window.stream()
          .mapToInt(row -> function.equals("count") ? 1 : row.line.getBytes(UTF_8).length)
          .sum();
    }
    double[] values =
        window.stream().mapToDouble(row -> Double.parseDouble(row.get("status"))).toArray();
    double mean = DoubleStream.of(values).average().orElseThrow();
    return switch (function) {
      case "sum" -> DoubleStream.of(values).sum();
      case "avg" -> mean;
      case "max" -> Doubles.max(values);
      case "first" -> values[0];
      case "last" -> values[values.length - 1];
      default ->
          DoubleStream.of(values)
              .map(value -> (value - mean) * (value - mean))
              .average()
              .orElseThrow();
    };
  }

  private Stream<Row> passing(Part query) {
    return rows.stream().map(Row::copy).filter(query.action());
  }

  private static long time(PlainPipelines random, int fromSecond) {
    return START
        + (fromSecond + 5 + random.random().nextInt(59) * 5L) * SECOND
        + random.random().nextInt(3)
        - 1;
  }
}
