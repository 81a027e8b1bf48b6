package org.siglake.logql.metric;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Set;

/** The labels that tell groups apart: some, or all but some. */
public record Grouping(Set<String> names, boolean without) {
  public static final Grouping ONE = new Grouping(Set.of(), false);
  public static final Grouping EACH = new Grouping(Set.of(), true);

  ImmutableSortedMap<String, String> groupOf(Map<String, String> labels) {
    return equals(ONE)
        ? ImmutableSortedMap.of()
        : ImmutableSortedMap.copyOf(
            Maps.filterKeys(labels, name -> names.contains(name) != without));
  }
}
