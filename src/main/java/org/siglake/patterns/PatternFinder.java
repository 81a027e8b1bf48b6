package org.siglake.patterns;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static org.siglake.sql.tree.Trees.call;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.siglake.patterns.PatternList.LogPattern;
import org.siglake.query.QueryCall;
import org.siglake.sql.LogTable;
import org.siglake.sql.tree.SelectBuilder;

/** Counts the templates of a sample of lines. One instance serves one request. */
public final class PatternFinder {
  private final LineClusters clusters = new LineClusters();
  private final List<Line> lines = new ArrayList<>();

  /** Only the first line of a cluster keeps its text. */
  private final Map<LineClusters.Cluster, String> examples = new HashMap<>();

  private record Line(LineClusters.Cluster cluster, long nanos) {}

  private PatternFinder() {}

  /**
   * The same rows always give the same sample.
   *
   * @param sources for each table, a SELECT of its rows with no column yet
   * @param step of the counts over time, in whole seconds, or nothing for no such counts
   */
  public static PatternList find(
      QueryCall call,
      Map<LogTable, Supplier<SelectBuilder>> sources,
      Optional<Duration> step,
      int limit) {
    PatternFinder finder = new PatternFinder();
    RowSample sample = new RowSample(call, sources);
    sample.read(table -> List.of(), finder::add);
    List<LogPattern> patterns =
        finder.patterns((double) sample.rows() / Math.max(1, finder.lines.size()), step);
    return new PatternList(
        patterns.stream().limit(limit).toList(),
        sample.lineColumns(),
        sample.rows(),
        finder.lines.size(),
        patterns.size() > limit,
        sample.warnings());
  }

  private void add(RowSample.Row row) {
    LineClusters.Cluster cluster = clusters.add(row.level(), row.line());
    examples.putIfAbsent(cluster, row.line());
    lines.add(new Line(cluster, row.nanos()));
  }

  /** Clusters may have come to the same template. */
  private List<LogPattern> patterns(double weight, Optional<Duration> step) {
    Map<LineClusters.Cluster, String> templates =
        Maps.toMap(examples.keySet(), LineClusters.Cluster::template);
    return lines.stream()
        .collect(
            groupingBy(
                line -> List.of(requireNonNull(templates.get(line.cluster)), line.cluster.level())))
        .entrySet()
        .stream()
        .map(
            group ->
                new LogPattern(
                    group.getKey().get(0),
                    LineClusters.regex(
                        group.getValue().stream().map(Line::cluster).distinct().toList()),
                    group.getKey().get(1),
                    Math.round(group.getValue().size() * weight),
                    requireNonNull(examples.get(group.getValue().get(0).cluster)),
                    step.map(width -> overTime(group.getValue(), width, weight)).orElse(List.of())))
        .sorted(
            comparingLong(LogPattern::count)
                .reversed()
                .thenComparing(LogPattern::pattern)
                .thenComparing(LogPattern::level))
        .toList();
  }

  private static List<List<Long>> overTime(List<Line> lines, Duration step, double weight) {
    SortedMap<Long, Long> counts = new TreeMap<>();
    lines.forEach(
        line ->
            counts.merge(
                Math.floorDiv(line.nanos, step.toNanos()) * step.toSeconds(), 1L, Long::sum));
    return counts.entrySet().stream()
        .map(count -> List.of(count.getKey(), Math.round(count.getValue() * weight)))
        .toList();
  }
}
