package org.siglake.patterns;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;
import static org.siglake.sql.tree.SelectBuilder.name;
import static org.siglake.sql.tree.Trees.call;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.patterns.PatternList.LogPattern;
import org.siglake.query.QueryCall;
import org.siglake.sql.LogQuery;
import org.siglake.sql.LogTable;
import org.siglake.sql.Query;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;

/** Reads an even sample of lines, and counts their templates. One instance serves one request. */
public final class PatternFinder {
  private static final int SAMPLE = 10_000;

  // Rows are put round a circle by steps of its golden section, and an arc of it is the sample.
  // Every nth row would not do, since kinds of line often take turns.
  private static final long CIRCLE = Integer.MAX_VALUE;
  private static final long GOLDEN_STEP = 1_327_217_885;

  private final QueryCall call;
  private final LineClusters clusters = new LineClusters();
  private final List<Line> lines = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /** Only the first line of a cluster keeps its text. */
  private final Map<LineClusters.Cluster, String> examples = new HashMap<>();

  private record Line(LineClusters.Cluster cluster, String level, long nanos) {}

  private PatternFinder(QueryCall call) {
    this.call = call;
  }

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
    PatternFinder finder = new PatternFinder(call);
    long rows = sources.values().stream().mapToLong(source -> finder.count(source.get())).sum();
    double share = (double) SAMPLE / Math.max(SAMPLE, rows);
    sources.forEach((table, source) -> finder.sample(table, source.get(), share));
    List<LogPattern> patterns =
        finder.patterns((double) rows / Math.max(1, finder.lines.size()), step);
    return new PatternList(
        patterns.stream().limit(limit).toList(),
        rows,
        finder.lines.size(),
        patterns.size() > limit,
        List.copyOf(finder.warnings));
  }

  private long count(SelectBuilder rows) {
    long[] count = {0};
    call.run(
        new Query.Compiled(rows.column(SelectBuilder.countOfRows(), "rows").build()),
        row -> count[0] = number(row.get(0)));
    warnings.addAll(call.warnings());
    return count[0];
  }

  private void sample(LogTable table, SelectBuilder rows, double share) {
    if (share < 1) {
      SqlNode turns =
          call(
              SqlStdOperatorTable.MULTIPLY,
              call("mod", name(LogQuery.SEQ), Trees.number(CIRCLE, ZERO)),
              Trees.number(GOLDEN_STEP, ZERO));
      rows.where(
          call(
              SqlStdOperatorTable.LESS_THAN,
              call("mod", turns, Trees.number(CIRCLE, ZERO)),
              Trees.number((long) (share * CIRCLE), ZERO)));
    }
    rows.column(table.nanos(), "$nanos")
        .column(name(LevelDetector.COLUMN), "$level")
        .column(call("left", table.line(), Trees.number(Tokens.MAX_CHARS, ZERO)), "$line");
    call.run(
        new Query.Compiled(table.inOrder(rows, true).limit(2L * SAMPLE).build()),
        row -> {
          String level = Objects.toString(row.get(1), "unknown");
          String text = Objects.toString(row.get(2), "");
          LineClusters.Cluster cluster = clusters.add(level, text);
          examples.putIfAbsent(cluster, text);
          lines.add(new Line(cluster, level, number(row.get(0))));
        });
  }

  /** Clusters may have come to the same template. */
  private List<LogPattern> patterns(double weight, Optional<Duration> step) {
    Map<LineClusters.Cluster, String> templates =
        Maps.toMap(examples.keySet(), LineClusters.Cluster::template);
    return lines.stream()
        .collect(
            groupingBy(line -> List.of(requireNonNull(templates.get(line.cluster)), line.level)))
        .entrySet()
        .stream()
        .map(
            group ->
                new LogPattern(
                    group.getKey().get(0),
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

  private static long number(@Nullable Object value) {
    return ((Number) requireNonNull(value)).longValue();
  }
}
