package org.siglake.patterns;

import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.siglake.patterns.Differences.Trait;

/** The templates of a period and its baseline. Not thread-safe. */
final class TemplateTallies {
  private final LineClusters clusters;
  private final Map<LineClusters.Cluster, Tally> tallies = new HashMap<>();

  TemplateTallies(LineClusters clusters) {
    this.clusters = clusters;
  }

  /** That of the row's cluster, to count it in. */
  Tally tally(RowSample.Row row) {
    return tallies.computeIfAbsent(clusters.add(row.level(), row.line()), absent -> new Tally());
  }

  /** Clusters may have come to the same template. */
  Map<Trait, Tally> traits() {
    Map<Trait, Tally> traits = new HashMap<>();
    tallies.keySet().stream()
        .collect(groupingBy(cluster -> List.of(cluster.template(), cluster.level())))
        .forEach(
            (kind, alike) -> {
              Tally sum = new Tally();
              alike.stream()
                  .map(tallies::get)
                  .forEach(
                      tally -> {
                        sum.rows.or(tally.rows);
                        sum.before += tally.before;
                      });
              traits.put(
                  new Trait(null, null, kind.get(0), LineClusters.regex(alike), kind.get(1)), sum);
            });
    return traits;
  }
}
