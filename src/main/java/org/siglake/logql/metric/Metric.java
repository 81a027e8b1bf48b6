package org.siglake.logql.metric;

import com.google.common.collect.ImmutableSortedMap;
import java.util.List;
import java.util.function.IntFunction;
import org.siglake.logql.pipeline.Expression;
import org.siglake.logql.scan.LogStore;

/** A query whose answer is numbers. Each is immutable. */
public interface Metric extends Expression {
  /** Reads what it needs. The result gives the samples of one step after another. */
  IntFunction<List<Sample>> evaluate(LogStore store, Steps steps);

  /** Whether the order of its samples is part of the answer. */
  default boolean isSorted() {
    return false;
  }

  /** A number, which has no labels even to match by. */
  record Scalar(double value) implements Metric {
    @Override
    public IntFunction<List<Sample>> evaluate(LogStore store, Steps steps) {
      return new Constant(value).evaluate(store, steps);
    }
  }

  /** The function {@code vector}. */
  record Constant(double value) implements Metric {
    @Override
    public IntFunction<List<Sample>> evaluate(LogStore store, Steps steps) {
      return step -> List.of(new Sample(ImmutableSortedMap.of(), value));
    }
  }
}
