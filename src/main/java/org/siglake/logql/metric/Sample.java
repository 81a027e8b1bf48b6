package org.siglake.logql.metric;

import static java.util.Comparator.comparing;

import java.util.Comparator;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import com.google.common.collect.Maps;
import java.util.function.Predicate;

/** The value of one series at one time. */
public record Sample(ImmutableSortedMap<String, String> labels, double value) {
  public static final Comparator<Map<String, String>> BY_LABELS =
      comparing(Map::entrySet, Comparators.lexicographical(Map.Entry.<String, String>comparingByKey().thenComparing(Map.Entry::getValue)));

  Sample with(double other) {
    return new Sample(labels, other);
  }

  /** The labels of a series, in which an empty one is none. */
  static ImmutableSortedMap<String, String> labels(Map<String, String> labels, Predicate<String> isKept) {
    return ImmutableSortedMap.copyOf(Maps.filterEntries(labels, label -> !label.getValue().isEmpty() && isKept.test(label.getKey())));
  }
}
