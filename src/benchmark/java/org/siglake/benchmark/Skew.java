package org.siglake.benchmark;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Picks from a list by Zipf's law: the first value most often. Immutable. */
final class Skew<T> {
  private final List<T> values;
  private final double[] cumulative;

  Skew(List<T> values, double exponent) {
    this.values = values;
    this.cumulative = new double[values.size()];
    Arrays.setAll(cumulative, rank -> StrictMath.pow(rank + 1, -exponent));
    Arrays.parallelPrefix(cumulative, Double::sum);
  }

  static Skew<String> ofWords(double exponent, String words) {
    return new Skew<>(List.of(words.split(" ")), exponent);
  }

  /** The most frequent first. */
  List<T> values() {
    return values;
  }

  T pick(SplittableRandom random) {
    int found = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[values.size() - 1]));
    return values.get(found >= 0 ? found : -found - 1);
  }
}
