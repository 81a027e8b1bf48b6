package org.siglake.benchmark;

import java.util.function.Supplier;

/**
 * What a piece of work cost.
 *
 * @param clientCpuSeconds of the benchmark's own process
 * @param peakBytes the system's peak resident memory, from its start to the end of the work
 */
record Effort(double seconds, double cpuSeconds, double clientCpuSeconds, double peakBytes) {
  static final Effort NONE = new Effort(Double.NaN, Double.NaN, Double.NaN, Double.NaN);

  static Effort of(Supplier<Usage> system, Runnable work) {
    Usage before = system.get();
    Usage client = Usage.of(ProcessHandle.current());
    long start = System.nanoTime();
    work.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    Usage after = system.get();
    return new Effort(
        seconds,
        after.cpuSeconds() - before.cpuSeconds(),
        Usage.of(ProcessHandle.current()).cpuSeconds() - client.cpuSeconds(),
        after.peakBytes());
  }
}
