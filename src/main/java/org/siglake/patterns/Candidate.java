package org.siglake.patterns;

import org.roaringbitmap.RoaringBitmap;
import org.siglake.patterns.Differences.Trait;

/**
 * A trait, with how common it is in the samples of a period and of its baseline.
 *
 * @param rows those of the period that have it
 * @param before how many of the baseline's do
 */
record Candidate(Trait trait, RoaringBitmap rows, int before, int sampled, int baselineSampled) {
  private static final double LEAST_GROWTH = 3;

  /** The share of their rows that two traits must have in common to be one finding. */
  private static final double SAME_ROWS = 0.8;

  /** By the odds, as a share of one half could never triple. */
  boolean hasGrown() {
    double now = rows.getCardinality();
    return now > 0
        && before < baselineSampled
        && now * (baselineSampled - before) >= LEAST_GROWTH * before * (sampled - now);
  }

  /** The statistic of a G-test. */
  double score() {
    int now = rows.getCardinality();
    return 2 * (deviance(now, before) + deviance(sampled - now, baselineSampled - before));
  }

  boolean hasTheRowsOf(Candidate other) {
    return RoaringBitmap.andCardinality(rows, other.rows)
        >= SAME_ROWS * RoaringBitmap.orCardinality(rows, other.rows);
  }

  /** How far two counts are from being in the proportion of the two samples. */
  private double deviance(int now, int earlier) {
    double share = (double) (now + earlier) / (sampled + baselineSampled);
    return (now == 0 ? 0 : now * Math.log(now / (share * sampled)))
        + (earlier == 0 ? 0 : earlier * Math.log(earlier / (share * baselineSampled)));
  }
}
