package org.siglake.logql.pipeline;

import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.siglake.logql.template.Template;

/** What has to be known of a line. The less that is, the less a query reads. */
public record Demand(boolean line, boolean allLabels, Set<String> labels) {
  public static final Demand NOTHING = of(List.of());
  public static final Demand LINE = new Demand(true, false, Set.of());
  public static final Demand LABELS = new Demand(false, true, Set.of());
  public static final Demand EVERYTHING = LINE.and(LABELS);

  public static Demand of(Collection<String> labels) {
    return new Demand(false, false, Set.copyOf(labels));
  }

  static Demand of(Template template) {
    return new Demand(template.readsEntry(), template.readsAllLabels(), template.labels());
  }

  public Demand and(Demand other) {
    return new Demand(
        line || other.line,
        allLabels || other.allLabels,
        Sets.union(labels, other.labels).immutableCopy());
  }

  public Demand without(String label) {
    return new Demand(line, allLabels, Sets.difference(labels, Set.of(label)).immutableCopy());
  }

  public boolean hasLabels() {
    return allLabels || !labels.isEmpty();
  }
}
