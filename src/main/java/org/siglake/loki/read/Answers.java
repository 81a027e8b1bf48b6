package org.siglake.loki.read;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.siglake.logql.metric.Sample;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.text.Quantity;

/** The shapes of Loki's answers. Some clients read their keys in this very order. */
final class Answers {
  private Answers() {}

  static Map<String, Object> success(Object data, List<String> warnings) {
    return warnings.isEmpty()
        ? ImmutableMap.of("status", "success", "data", data)
        : ImmutableMap.of("status", "success", "warnings", warnings, "data", data);
  }

  static Map<String, Object> result(String type, Object result) {
    return ImmutableMap.of("resultType", type, "result", result);
  }

  static Map<String, Object> lines(List<Entry> entries, boolean categorized) {
    return categorized
        ? ImmutableMap.of(
            "resultType",
            "streams",
            "encodingFlags",
            List.of("categorize-labels"),
            "result",
            streams(entries, true))
        : result("streams", streams(entries, false));
  }

  /** Unless labels are categorized, each set of them is a stream of its own. */
  static List<Map<String, Object>> streams(List<Entry> entries, boolean categorized) {
    SortedMap<SortedMap<String, String>, List<List<Object>>> streams =
        new TreeMap<>(Sample.BY_LABELS);
    for (Entry entry : entries) {
      String nanos = Long.toString(entry.nanos());
      streams
          .computeIfAbsent(
              categorized ? entry.labels(Entry.Category.STREAM) : new TreeMap<>(entry.labels()),
              absent -> new ArrayList<>())
          .add(
              categorized
                  ? List.of(nanos, entry.line(), categories(entry))
                  : List.of(nanos, entry.line()));
    }
    return streams.entrySet().stream()
        .<Map<String, Object>>map(
            stream -> ImmutableMap.of("stream", stream.getKey(), "values", stream.getValue()))
        .toList();
  }

  static Map<String, Object> vector(List<Sample> samples, long nanos) {
    return result(
        "vector",
        Lists.transform(
            samples,
            sample ->
                ImmutableMap.of("metric", sample.labels(), "value", point(nanos, sample.value()))));
  }

  /** A time in seconds, and a value as text. */
  static List<Object> point(long nanos, double value) {
    BigDecimal seconds =
        BigDecimal.valueOf(Math.floorDiv(nanos, 1_000_000), 3).stripTrailingZeros();
    return List.of(
        seconds.setScale(Math.max(0, seconds.scale()), RoundingMode.UNNECESSARY),
        Quantity.print(value));
  }

  private static Map<String, SortedMap<String, String>> categories(Entry entry) {
    return Maps.filterValues(
        ImmutableMap.of(
            "structuredMetadata",
            entry.labels(Entry.Category.METADATA),
            "parsed",
            entry.labels(Entry.Category.PARSED)),
        labels -> !labels.isEmpty());
  }
}
