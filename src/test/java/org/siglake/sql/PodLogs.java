package org.siglake.sql;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.siglake.testing.TestServer;

/** Seeded rows that repeat their pods' metadata, and queries about those. */
public final class PodLogs {
  static final int PODS = 90;

  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
  private static final List<String> MESSAGES =
      List.of(
          "connection reset by peer 10.0.0.%d",
          "reset the connection after %d ms",
          "saving failed after %d attempts",
          "Timeout in feed %d",
          "{\"msg\":\"connection\\nreset\",\"n\":%d}",
          "\033[31mtime\033[0mout %d");

  private final Random random;
  private final List<String> traces = new ArrayList<>();
  private int rows;

  public PodLogs(long seed) {
    this.random = new Random(seed);
  }

  public List<String> documents(int count) {
    return Stream.generate(this::document).limit(count).toList();
  }

  String someTrace() {
    return traces.get(random.nextInt(traces.size()));
  }

  /** Has %s in the place of the table, and a whole order. */
  String query() {
    String where =
        " WHERE "
            + pick(
                test(),
                test() + " AND " + test(),
                test() + " OR " + test(),
                "NOT " + test(),
                "NOT " + test() + " AND " + test());
    String key =
        attribute(
            pick("kubernetes.pod_name", "kubernetes.labels.tier", "kubernetes.restarts", "stream"));
    return pick(
            "SELECT count(*) FROM TABLE" + where,
            "SELECT " + key + " AS k, count(*) FROM TABLE" + where + " GROUP BY k ORDER BY k",
            "SELECT date_trunc('minute', timestamp), source, count(*) FROM TABLE"
                + where
                + " GROUP BY 1, 2 ORDER BY 1, 2",
            "SELECT * FROM TABLE" + where + " ORDER BY timestamp DESC LIMIT 30",
            "SELECT raw AS line, timestamp FROM TABLE"
                + where
                + " ORDER BY timestamp LIMIT 9 OFFSET 4")
        .replace("%", "%%")
        .replace("TABLE", "%s");
  }

  private String test() {
    return pick(
        attribute("kubernetes.pod_name") + " = 'pod-" + random.nextInt(PODS + 1) + "'",
        attribute("kubernetes.labels.tier") + " IN ('web', '" + pick("db", "odd", "") + "')",
        attribute("kubernetes.restarts") + " = '" + pick("1", "01") + "'",
        attribute("trace_id") + " = '" + someTrace() + "'",
        "match_terms(" + attribute("kubernetes.labels.tier") + ", '" + pick("web", "none") + "')",
        "source = 'service-" + random.nextInt(12) + "'",
        "match_terms(raw, '" + pick("timeout", "feed", "17", word(random.nextInt(rows))) + "')",
        "match_phrase(raw, '"
            + pick(
                "connection reset", "after 17 ms", "reset by", "user " + word(random.nextInt(rows)))
            + "')",
        "raw ~ '" + pick("failed after [0-9]{3,} attempts", "peer|Time", "(?i)TIMEOUT in") + "'",
        "raw LIKE '%" + pick("ection res", "mout", word(random.nextInt(rows)).substring(2)) + "%'",
        "search('kubernetes.pod_name:pod-" + random.nextInt(PODS) + "')",
        "timestamp > '" + START.plusMillis(random.nextInt(rows * 10)) + "'");
  }

  private String document() {
    int pod = random.nextInt(1 + random.nextInt(PODS));
    Map<String, Object> metadata = new LinkedHashMap<>();
    metadata.put("pod_name", "pod-" + pod);
    metadata.put("container_name", "service-" + pod % 12);
    metadata.put("restarts", pod % 3);
    metadata.put("labels", pod % 7 == 0 ? Map.of() : Map.of("tier", pod % 2 == 0 ? "web" : "db"));
    Map<String, Object> row = new LinkedHashMap<>();
    // Some rows share a time, and some are late.
    row.put(
        "@timestamp", START.plusMillis(10L * (rows - random.nextInt(1 + rows % 50))).toString());
    row.put("stream", random.nextInt(9) == 0 ? "stderr" : "stdout");
    // Enough different words that a row group has no room for all their patterns.
    row.put(
        "log",
        rows % 2 == 0
            ? "user "
                + word(rows)
                + " has signed in, as one of very many who do so on every single day"
            : pick(MESSAGES.toArray(String[]::new)).formatted(random.nextInt(200)));
    if (random.nextInt(4) == 0) {
      traces.add(Long.toHexString(random.nextLong()));
      row.put("trace_id", traces.get(traces.size() - 1));
    }
    if (random.nextInt(50) > 0) {
      row.put("kubernetes", metadata);
    }
    if (random.nextInt(500) == 0) {
      row.put("kubernetes.labels.tier", "odd");
    }
    rows++;
    return TestServer.JSON.writeValueAsString(row);
  }

  private static String word(int row) {
    return Integer.toString(100_000 + row / 2)
        .chars()
        .mapToObj(digit -> Character.toString(digit - '0' + 'k'))
        .collect(Collectors.joining());
  }

  private static String attribute(String name) {
    return "attr_get(attributes, '" + name + "')";
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
