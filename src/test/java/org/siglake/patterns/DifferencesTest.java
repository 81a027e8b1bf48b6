package org.siglake.patterns;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.siglake.testing.Api;
import org.siglake.testing.Seeds;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** Incidents that share nothing with the demo's. Each has four quiet periods before it. */
@ServerTest(flags = "--auto-create-indexes")
class DifferencesTest {
  private static final Instant START = Instant.parse("2026-03-01T12:00:00Z");
  private static final Duration LENGTH = Duration.ofMinutes(10);
  private static final List<String> PATHS = List.of("/", "/search", "/cart", "/login", "/help");

  @Autowired private TestServer server;

  @Test
  void findsTheNodeWhoseDiskFilledUpUnderManyDifferentErrors() {
    Random random = Seeds.random();
    List<String> symptoms =
        List.of(
            "cannot write segment",
            "flush timed out, retrying",
            "health check failed: read-only file system",
            "evicting pod");
    Function<Integer, Map<String, Object>> onNode =
        node ->
            Map.of(
                "node_name",
                "node-" + node,
                "pod_name",
                "app-" + node + "-" + random.nextInt(10),
                "namespace_name",
                "team-" + random.nextInt(4));
    Supplier<Map<String, Object>> usual =
        () ->
            Map.of(
                "log",
                "handled request in " + random.nextInt(300) + " ms",
                "kubernetes",
                onNode.apply(random.nextInt(12)));
    send(
        "cluster",
        15_000,
        2500,
        usual,
        () ->
            Map.of("log", pick(random, symptoms), "level", "error", "kubernetes", onNode.apply(7)));

    assertThat(findings("cluster", "").subList(0, 3))
        .anyMatch(finding -> finding.startsWith("attributes.kubernetes.node_name=node-7"));
  }

  @Test
  void findsTheClientThatFloodsAmongThousandsOfAddresses() {
    Random random = Seeds.random();
    BiFunction<String, Integer, Map<String, Object>> request =
        (address, status) ->
            Map.of(
                "message",
                "GET " + pick(random, PATHS) + " " + status,
                "status",
                status,
                "client",
                Map.of("ip", address),
                "request_id",
                Long.toHexString(random.nextLong()),
                "took_ms",
                random.nextInt(2000));
    send(
        "proxy",
        20_000,
        12_000,
        () ->
            request.apply(
                "10.0.%d.%d".formatted(random.nextInt(20), random.nextInt(250)),
                random.nextInt(50) == 0 ? 429 : 200),
        () -> request.apply("203.0.113.9", random.nextBoolean() ? 429 : 200));

    assertThat(findings("proxy", ""))
        .first()
        .asString()
        .startsWith("attributes.client.ip=203.0.113.9");
    assertThat(findings("prox*", "&where=field('client.ip')+%3C%3E+'203.0.113.9'")).isEmpty();
  }

  @Test
  void findsNothingWhereOnlyTheVolumeGrew() {
    Random random = Seeds.random();
    Supplier<Map<String, Object>> usual =
        () ->
            Map.of(
                "message",
                "GET " + pick(random, PATHS),
                "user",
                "user-" + random.nextInt(300),
                "trace_id",
                Long.toHexString(random.nextLong()));
    send("busy", 4000, 3000, usual, usual);

    assertThat(findings("busy", "")).isEmpty();
  }

  @Test
  void findsOneWordThatChanged() {
    Random random = Seeds.random();
    send(
        "payments",
        1500,
        300,
        () -> Map.of("message", "payment succeeded for order " + random.nextInt()),
        () -> Map.of("message", "payment declined for order " + random.nextInt()));

    assertThat(findings("payments", "")).containsExactly("payment declined for order <_>");
  }

  @Test
  void findsOneNewLineThoughTheBaselineIsSampled() {
    Iterator<String> rare = List.of("FATAL disk is full", "ERROR seen before").iterator();
    send("quiet", 25_000, 2, () -> Map.of("message", "tick"), () -> Map.of("message", rare.next()));
    server.bulk(
        "quiet",
        List.of(
            "{\"message\": \"ERROR seen before\", \"@timestamp\": \"%s\"}"
                .formatted(START.minusSeconds(60))));

    assertThat(findings("quiet", "")).containsExactly("FATAL disk is full");
  }

  @Test
  void periodMustHaveBothEnds() {
    assertThat(new Api(server, "any").refusal(400, "GET", "patterns/changes?start=now-1h", ""))
        .contains("Give the start and the end");
  }

  private void send(
      String index,
      int usualRows,
      int moreRows,
      Supplier<Map<String, Object>> usual,
      Supplier<Map<String, Object>> more) {
    Stream<Map<String, Object>> all =
        Stream.concat(
            spread(usualRows, START.minus(LENGTH.multipliedBy(4)), usual),
            spread(moreRows, START, more));
    server.bulkCommitted(index, all.map(TestServer.JSON::writeValueAsString).toList());
  }

  private static Stream<Map<String, Object>> spread(
      int rows, Instant from, Supplier<Map<String, Object>> row) {
    Duration gap = Duration.between(from, START.plus(LENGTH)).dividedBy(rows);
    return IntStream.range(0, rows)
        .mapToObj(
            n ->
                ImmutableMap.<String, Object>builder()
                    .putAll(row.get())
                    .put("@timestamp", from.plus(gap.multipliedBy(n)).toString())
                    .build());
  }

  private List<String> findings(String index, String more) {
    return new Api(server, "any")
        .get(
            "patterns/changes?index=%s&start=%s&end=%s%s"
                .formatted(index, START, START.plus(LENGTH), more))
        .get("findings")
        .valueStream()
        .map(
            finding ->
                finding.has("pattern")
                    ? finding.get("pattern").asString()
                    : finding.get("field").asString() + "=" + finding.get("value").asString())
        .toList();
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
