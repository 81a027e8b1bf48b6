package org.siglake.benchmark;

import java.util.List;

/**
 * How long one query took on one system.
 *
 * @param text the fastest wording, which the warm times are of
 * @param cpuMillis of the system, for one warm run
 * @param answers the first, and the last of each wording
 */
record Timing(
    String text,
    double coldMillis,
    List<Double> warmMillis,
    double cpuMillis,
    List<Answer> answers) {

  double median() {
    return (ranked((warmMillis.size() - 1) / 2) + ranked(warmMillis.size() / 2)) / 2;
  }

  /** By nearest rank, so the slowest of fewer than 20 runs. */
  double p95() {
    return ranked((int) Math.ceil(0.95 * warmMillis.size()) - 1);
  }

  private double ranked(int rank) {
    return warmMillis.stream().sorted().toList().get(rank);
  }
}
