package org.siglake.logql.metric;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Ordering;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.siglake.logql.scan.LogStore;

/**
 * A function of the series in each group, at each step by itself.
 *
 * @param limit how many series of a group {@code topk} and its like keep
 */
public record VectorAggregation(Operator operator, int limit, Metric operand, Grouping grouping)
    implements Metric {
  /** What is made of a group. Those from {@link #TOPK} on keep its series. */
  public enum Operator {
    SUM,
    AVG,
    MIN,
    MAX,
    COUNT,
    STDVAR,
    STDDEV,
    TOPK,
    APPROX_TOPK,
    BOTTOMK,
    SORT,
    SORT_DESC;

    public boolean takesLimit() {
      return this == TOPK || this == APPROX_TOPK || this == BOTTOMK;
    }

    public boolean sorts() {
      return this == SORT || this == SORT_DESC;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public IntFunction<List<Sample>> evaluate(LogStore store, Steps steps) {
    Metric source =
        operator == Operator.SUM && operand instanceof RangeAggregation range
            ? range.summedBy(grouping)
            : operand;
    IntFunction<List<Sample>> samples = source.evaluate(store, steps);
    return step ->
        samples.apply(step).stream().collect(groupingBy(this::groupOf)).entrySet().stream()
            .flatMap(group -> aggregate(group.getKey(), group.getValue()))
            .toList();
  }

  @Override
  public boolean isSorted() {
    return operator.sorts();
  }

  private ImmutableSortedMap<String, String> groupOf(Sample sample) {
    return grouping.groupOf(
        grouping.without() ? Sample.withoutEmpty(sample.labels()) : sample.labels());
  }

  private Stream<Sample> aggregate(ImmutableSortedMap<String, String> labels, List<Sample> group) {
    Summary values = new Summary();
    group.forEach(sample -> values.add(0, sample.value(), false));
    Function<RangeFunction, Stream<Sample>> as =
        function -> Stream.of(new Sample(labels, values.valueOf(function, 0, 0, 0)));
    return switch (operator) {
      case SUM -> as.apply(RangeFunction.SUM_OVER_TIME);
      case AVG -> as.apply(RangeFunction.AVG_OVER_TIME);
      case MIN -> as.apply(RangeFunction.MIN_OVER_TIME);
      case MAX -> as.apply(RangeFunction.MAX_OVER_TIME);
      case STDVAR -> as.apply(RangeFunction.STDVAR_OVER_TIME);
      case STDDEV -> as.apply(RangeFunction.STDDEV_OVER_TIME);
      case COUNT -> Stream.of(new Sample(labels, group.size()));
      case BOTTOMK, SORT -> first(group, 1);
      case TOPK, APPROX_TOPK, SORT_DESC -> first(group, -1);
    };
  }

  /** NaN comes last in both directions. */
  private Stream<Sample> first(List<Sample> group, int sign) {
    return Ordering.from(
        Comparator.<Sample>comparingDouble(sample -> sign * sample.value())
            .thenComparing(Sample::labels, Sample.BY_LABELS))
        .leastOf(group, limit)
        .stream();
  }
}
