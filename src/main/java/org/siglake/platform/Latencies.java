package org.siglake.platform;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.stream.LongStream;

/** Histograms of durations, all with the same few buckets, since each bucket is a series. */
public final class Latencies {
  private static final Duration[] BUCKETS =
      LongStream.of(
              1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private Latencies() {}

  /** Registers a histogram. Its labels are names and values in turn. */
  public static Timer histogram(MeterRegistry registry, String name, String... labels) {
    return Timer.builder(name).tags(labels).serviceLevelObjectives(BUCKETS).register(registry);
  }
}
