package org.siglake.benchmark;

import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A query's rows, with their order, names and values spelled alike for every system. */
record Answer(List<Map<String, String>> rows) {
  /** The one column in which answers may differ, by a query's tolerance. */
  private static final String ESTIMATE = "estimate";

  private static final Map<String, String> NAMES =
      Map.of(
          "_time",
          "timestamp",
          "_msg",
          "message",
          "raw",
          "message",
          "service.name",
          "service",
          "source",
          "service",
          "host.name",
          "host",
          "kubernetes.pod_name",
          "pod",
          "k8s.pod.name",
          "pod",
          "hits",
          "n");
  private static final Set<String> NUMBERS = Set.of("n", "status", "duration_ms");

  static Answer of(List<Map<String, String>> rows) {
    return new Answer(
        rows.stream().map(Answer::respelled).sorted(Comparator.comparing(Answer::key)).toList());
  }

  /** With some columns alone, unless none is named. */
  Answer only(Set<String> columns) {
    return columns.isEmpty()
        ? this
        : of(rows.stream().map(row -> Maps.filterKeys(row, columns::contains)).toList());
  }

  long count() {
    return Long.parseLong(rows.get(0).get("n"));
  }

  /** The first thing in which this differs from what is expected. */
  Optional<String> difference(Answer expected, double tolerance) {
    if (rows.size() != expected.rows.size()) {
      return Optional.of(rows.size() + " rows, not " + expected.rows.size());
    }
    for (int i = 0; i < rows.size(); i++) {
      Map<String, String> row = rows.get(i);
      Map<String, String> other = expected.rows.get(i);
      boolean close = Math.abs(estimate(row) - estimate(other)) <= tolerance * estimate(other);
      if (!close || !key(row).equals(key(other))) {
        return Optional.of(row + ", not " + other);
      }
    }
    return Optional.empty();
  }

  private static double estimate(Map<String, String> row) {
    return Double.parseDouble(row.getOrDefault(ESTIMATE, "0"));
  }

  private static String key(Map<String, String> row) {
    Map<String, String> exact = new TreeMap<>(row);
    exact.remove(ESTIMATE);
    return exact.toString();
  }

  private static Map<String, String> respelled(Map<String, String> row) {
    Map<String, String> result = new TreeMap<>();
    row.forEach((name, value) -> result.put(NAMES.getOrDefault(name, name), value));
    result.computeIfPresent("timestamp", (name, time) -> Instant.parse(time).toString());
    for (String column : NUMBERS) {
      result.computeIfPresent(
          column, (name, number) -> new BigDecimal(number).stripTrailingZeros().toPlainString());
    }
    return result;
  }
}
