package org.siglake.patterns;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;
import static org.siglake.sql.tree.SelectBuilder.name;
import static org.siglake.sql.tree.Trees.call;

import com.google.common.collect.Maps;
import java.math.BigInteger;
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

  private final QueryCall call;
  private final Drain drain = new Drain();
  private final List<Line> lines = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /** Only the first line of a cluster keeps its text. */
  private final Map<Drain.Cluster, String> examples = new HashMap<>();

  private record Line(Drain.Cluster cluster, String level, long nanos) {}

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
    // A prime, so that the sample does not fall in step with the size of a sender's batches.
    long stride =
        rows <= SAMPLE
            ? 1
            : BigInteger.valueOf((rows - 1) / SAMPLE).nextProbablePrime().longValue();
    sources.forEach((table, source) -> finder.sample(table, source.get(), stride));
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

  private void sample(LogTable table, SelectBuilder rows, long stride) {
    if (stride > 1) {
      rows.where(
          call(
              SqlStdOperatorTable.EQUALS,
              call("mod", name(LogQuery.SEQ), Trees.number(stride, ZERO)),
              Trees.number(0, ZERO)));
    }
    rows.column(table.nanos(), "$nanos")
        .column(name(LevelDetector.COLUMN), "$level")
        .column(call("left", table.line(), Trees.number(Tokens.MAX_CHARS, ZERO)), "$line");
    call.run(
        new Query.Compiled(table.inOrder(rows, true).limit(2L * SAMPLE).build()),
        row -> {
          String level = Objects.toString(row.get(1), "unknown");
          String text = Objects.toString(row.get(2), "");
          Drain.Cluster cluster = drain.add(level, text);
          examples.putIfAbsent(cluster, text);
          lines.add(new Line(cluster, level, number(row.get(0))));
        });
  }

  /** Clusters may have come to the same template. */
  private List<LogPattern> patterns(double weight, Optional<Duration> step) {
    Map<Drain.Cluster, String> templates = Maps.toMap(examples.keySet(), Drain.Cluster::template);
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
