package org.siglake.logql.metric;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.logql.text.LabelNames.ERROR;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.pipeline.Demand;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.logql.pipeline.Stage;
import org.siglake.logql.pipeline.Unwrap;
import org.siglake.logql.scan.LogStore;
import org.siglake.logql.text.LabelNames;

/**
 * A function of the lines in a window that ends at each step, such as {@code rate}.
 *
 * @param parameter the quantile
 * @param range in nanoseconds, as the offset is
 */
public record RangeAggregation(
    RangeFunction function,
    double parameter,
    LogSelection logs,
    long range,
    long offset,
    Grouping grouping)
    implements Metric {
  /** The grouping is null if the query has none. */
  public static RangeAggregation of(
      RangeFunction function,
      double parameter,
      LogSelection logs,
      long range,
      long offset,
      @Nullable Grouping grouping) {
    if (unwrapOf(logs).isPresent() ? !function.takesUnwrap() : function.needsUnwrap()) {
      throw SiglakeException.invalid(
          function.needsUnwrap()
              ? "%s needs a value: add | unwrap LABEL."
              : "%s counts lines, and takes no unwrap.",
          function);
    }
    if (grouping != null && !function.takesGrouping()) {
      throw SiglakeException.invalid("%s takes no grouping: put sum by (...) around it.", function);
    }
    return new RangeAggregation(
        function, parameter, logs, range, offset, requireNonNullElse(grouping, Grouping.EACH));
  }

  /** One that gives the same sums by groups, and that needs fewer labels for them. */
  RangeAggregation summedBy(Grouping groups) {
    return function.isAdditive()
        ? new RangeAggregation(function, parameter, logs, range, offset, groups)
        : this;
  }

  @Override
  public IntFunction<List<Sample>> evaluate(LogStore store, Steps steps) {
    Steps ends = new Steps(steps.start() - offset, steps.width(), steps.count());
    Windows windows = new Windows(ends, range, store.heap());
    read(store, windows);
    IntFunction<List<Sample>> present =
        step ->
            windows.at(step, window -> window.valueOf(function, parameter, range, ends.time(step)));
    return function == RangeFunction.ABSENT_OVER_TIME
        ? step -> present.apply(step).isEmpty() ? List.of(new Sample(absentLabels(), 1)) : List.of()
        : present;
  }

  private void read(LogStore store, Windows windows) {
    Optional<Unwrap> unwrap = unwrapOf(logs);
    Grouping groups = function == RangeFunction.ABSENT_OVER_TIME ? Grouping.ONE : grouping;
    if (unwrap.isPresent() && groups.without()) {
      groups =
          new Grouping(
              Sets.union(groups.names(), Set.of(unwrap.get().name())).immutableCopy(), true);
    }
    Demand demand = groups.without() ? Demand.LABELS : Demand.of(groups.names());
    Demand read = logs.stages().stream().map(Stage::reads).reduce(demand, Demand::and);
    // Where no label is used, it does not matter whether a line can be parsed.
    demand = read.hasLabels() ? demand.and(Demand.of(List.of(ERROR))) : demand;
    Collector samples =
        new Collector(windows, groups, read.labels().contains(ERROR), function.needsEveryValue());
    if (unwrap.isPresent()) {
      store.each(
          logs, windows.period(), demand, entry -> samples.add(entry, unwrap.get().valueOf(entry)));
    } else {
      boolean bytes = function.countsBytes();
      store.tally(
          logs,
          windows.period(),
          demand,
          windows.buckets(),
          bytes,
          (entry, lines, size) -> samples.add(entry, (double) (bytes ? size : lines)));
    }
  }

  /** Those to which the selector gives one value. */
  private ImmutableSortedMap<String, String> absentLabels() {
    Map<String, String> labels = new HashMap<>();
    logs.selector()
        .forEach(
            it ->
                labels.merge(it.name(), it.isEquality() ? it.value() : "", (first, second) -> ""));
    return Sample.withoutEmpty(labels);
  }

  private static Optional<Unwrap> unwrapOf(LogSelection logs) {
    return logs.stages().stream()
        .filter(Unwrap.class::isInstance)
        .map(Unwrap.class::cast)
        .findFirst();
  }

  /** A query that names the error's label is taken to know of the lines that cannot be parsed. */
  private record Collector(
      Windows windows, Grouping groups, boolean namesError, boolean keepsValues) {
    void add(Entry entry, double value) {
      if (!windows.covers(entry.nanos())) {
        return;
      }
      String error = entry.label(ERROR);
      if (!error.isEmpty() && !(namesError && error.endsWith("ParserErr"))) {
        throw SiglakeException.invalid(
            "The pipeline fails with %s on the line at %s. %s Leave such lines out with | __error__=\"\", or count them with | drop __error__.",
            error, Instant.EPOCH.plusNanos(entry.nanos()), entry.label(LabelNames.ERROR_DETAILS));
      }
      windows.add(groups.groupOf(entry.labels()), entry.nanos(), value, keepsValues);
    }
  }
}
