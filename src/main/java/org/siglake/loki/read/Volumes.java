package org.siglake.loki.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingDouble;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.siglake.logql.metric.Sample;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.LabelMatcher;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.logql.scan.LogStore;
import org.siglake.sql.Period;

/** How much the streams of a selector hold. */
record Volumes(LogStore store, List<LabelMatcher> selector, Period period) {
  private static final int LINES_OF_AN_ESTIMATE = 1000;

  /** Only the entries are exact. There are no chunks, so each stream counts as one. */
  record Stats(long streams, long chunks, long bytes, long entries) {}

  Stats stats() {
    long lines = store.countLines(selector, period);
    List<Entry> newest =
        store.entries(LogSelection.of(selector), period, false, LINES_OF_AN_ESTIMATE);
    long streams =
        newest.stream().map(entry -> entry.labels(Entry.Category.STREAM)).distinct().count();
    double length =
        newest.stream().mapToInt(entry -> entry.line().getBytes(UTF_8).length).average().orElse(0);
    return new Stats(streams, streams, Math.round(length * lines), lines);
  }

  /** The bytes for each set of values of some labels, or else of the selector's. */
  List<Sample> bySeries(List<String> targets) {
    return largestFirst(
        bytes(
            targets, targets.isEmpty() ? Lists.transform(selector, LabelMatcher::name) : targets));
  }

  /** The bytes of the streams that have each of some labels, or else of all. */
  List<Sample> byLabel(List<String> targets) {
    Map<Map<String, String>, Long> labels = new HashMap<>();
    bytes(targets, targets)
        .forEach(
            (stream, bytes) ->
                stream.keySet().forEach(name -> labels.merge(Map.of(name, ""), bytes, Long::sum)));
    return largestFirst(labels);
  }

  private Map<SortedMap<String, String>, Long> bytes(List<String> required, List<String> names) {
    List<LabelMatcher> matchers = new ArrayList<>(selector);
    required.forEach(name -> matchers.add(LabelMatcher.of(name, "!=", "")));
    return store.streamBytes(matchers, period, names);
  }

  private static List<Sample> largestFirst(Map<? extends Map<String, String>, Long> volumes) {
    return volumes.entrySet().stream()
        .map(
            volume ->
                new Sample(
                    ImmutableSortedMap.copyOf(volume.getKey()), volume.getValue().doubleValue()))
        .sorted(
            comparingDouble(Sample::value)
                .reversed()
                .thenComparing(Sample::labels, Sample.BY_LABELS))
        .toList();
  }
}
