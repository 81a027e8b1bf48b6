package org.siglake.loki.read;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.metric.Metric;
import org.siglake.logql.metric.Sample;
import org.siglake.logql.metric.Steps;
import org.siglake.logql.scan.HeapAllowance;
import org.siglake.logql.scan.LogStore;

/** The series of a metric over all its steps. Not thread-safe. */
final class Matrix {
  static final int MAX_SERIES = 500;

  private static final int STEPS_PER_CHECKPOINT = 16;

  private final Steps steps;

  /** In the order in which they first come. */
  private final Map<ImmutableSortedMap<String, String>, Series> series = new LinkedHashMap<>();

  private boolean truncated;

  private final class Series {
    final BitSet present = new BitSet();
    final double[] values = new double[steps.count()];
  }

  /** Series past the limit are refused, unless they may be left out. */
  Matrix(Metric metric, Steps steps, LogStore store, boolean mayTruncate) {
    this.steps = steps;
    IntFunction<List<Sample>> samples = metric.evaluate(store, steps);
    for (int step = 0; step < steps.count(); step++) {
      if (step % STEPS_PER_CHECKPOINT == 0) {
        store.checkpoint();
      }
      for (Sample sample : samples.apply(step)) {
        if (series.size() < MAX_SERIES || series.containsKey(sample.labels())) {
          add(step, sample, store.heap());
        } else if (mayTruncate) {
          truncated = true;
        } else {
          throw SiglakeException.invalid(
              "The result has more than the maximum of %d series. Group it, as with sum by (...), or take topk.",
              MAX_SERIES);
        }
      }
    }
  }

  /** Logs Drilldown knows the warning by its first words. */
  List<String> warnings() {
    return truncated
        ? List.of(
            "maximum number of series (%d) reached, so these are only the first."
                .formatted(MAX_SERIES))
        : List.of();
  }

  List<Sample> firstStep() {
    return series.entrySet().stream()
        .map(it -> new Sample(it.getKey(), it.getValue().values[0]))
        .toList();
  }

  /** The points of a series are made as it is written. */
  List<Map<String, Object>> toAnswer() {
    return Lists.transform(
        series.entrySet().stream().sorted(Map.Entry.comparingByKey(Sample.BY_LABELS)).toList(),
        it ->
            ImmutableMap.of(
                "metric", it.getKey(),
                "values",
                    it.getValue().present.stream()
                        .mapToObj(
                            step -> Answers.point(steps.time(step), it.getValue().values[step]))
                        .toList()));
  }

  private void add(int step, Sample sample, HeapAllowance heap) {
    if (!series.containsKey(sample.labels())) {
      heap.take((long) Double.BYTES * steps.count());
    }
    Series points = series.computeIfAbsent(sample.labels(), absent -> new Series());
    if (points.present.get(step)) {
      throw SiglakeException.invalid(
          "Several series of the result have the labels %s.", sample.labels());
    }
    points.present.set(step);
    points.values[step] = sample.value();
  }
}
