package org.siglake.logql.metric;

import static java.util.Comparator.comparing;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.util.Comparator;
import java.util.Map;

/** The value of one series at one time. */
public record Sample(ImmutableSortedMap<String, String> labels, double value) {
  public static final Comparator<Map<String, String>> BY_LABELS =
      comparing(
          Map::entrySet,
          Comparators.lexicographical(
              Map.Entry.<String, String>comparingByKey().thenComparing(Map.Entry::getValue)));

  Sample with(double other) {
    return new Sample(labels, other);
  }

  /** Only a parser or a template can give a series an empty label. Other steps take it for none. */
  static ImmutableSortedMap<String, String> withoutEmpty(Map<String, String> labels) {
    return ImmutableSortedMap.copyOf(Maps.filterValues(labels, value -> !value.isEmpty()));
  }
}
