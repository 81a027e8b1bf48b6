package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.Footprint;
import org.siglake.testing.JarServer;

/**
 * Watches what the jar holds under a steady load. Its name keeps it out of the suites: {@code
 * .ci/soak} starts it. Retention and the grace are short enough for the stored data to level off
 * within the first of the six periods.
 */
@Tag("services")
class Soak {
  private static final int PERIODS = 6;
  private static final int WARM_UP_PERIODS = 2;
  private static final Duration PERIOD =
      Duration.ofMinutes(Long.getLong("soak.minutes", 60)).dividedBy(PERIODS);
  private static final Duration SAMPLE_PAUSE = Duration.ofSeconds(1);
  private static final List<Gauge> GAUGES =
      List.of(
          new Gauge("resident MiB", Sample::mebibytes, base -> base + base / 10),
          new Gauge("threads", sample -> sample.footprint().threads(), base -> base + 5),
          new Gauge("open files", sample -> sample.footprint().openFiles(), base -> base + 10));

  private record Sample(long period, long mebibytes, Footprint footprint) {}

  /** The limit of a later period's median, from that of the first period after the warm-up. */
  private record Gauge(String name, ToLongFunction<Sample> value, LongUnaryOperator limit) {}

  private final List<Sample> samples = new CopyOnWriteArrayList<>();

  /** Holds the data and the server's log. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @Test
  @Timeout(value = 7, unit = TimeUnit.DAYS)
  void memoryThreadsAndOpenFilesStayFlat() throws IOException {
    try (JarServer server = launch()) {
      SoakLoad load = new SoakLoad(server);
      Clients clients = load.start();
      try (clients) {
        watch(server, clients);
      }
      Upkeep upkeep = new Upkeep();
      upkeep.read(server);
      System.out.printf("%s%n%s%n", load, upkeep);

      assertThat(clients.faults).isEmpty();
      assertThat(clients.unanswered).as("requests without an answer").hasValue(0);
      assertThat(server.output()).doesNotContain("Z ERROR ");
      assertThat(load).matches(SoakLoad::hasDoneEverything, "every kind of request");
      assertThat(List.of(Upkeep.MERGES, Upkeep.EXPIRED_ROWS, Upkeep.FILES, Upkeep.SEGMENTS))
          .allMatch(work -> upkeep.total(work) > 0, "has happened");
    }
    assertThat(GAUGES).allSatisfy(this::assertFlat);
  }

  private JarServer launch() throws IOException {
    long grace = Math.max(10, PERIOD.toSeconds() / 5);
    return JarServer.launch(
        directory,
        "serve",
        "--memory-limit=1GiB",
        "--default-retention=" + Math.max(20, PERIOD.toSeconds() / 2) + "s",
        "--commit-max-age-secs=" + Math.min(10, grace / 5),
        "--merge-target-bytes=4MiB",
        "--cleanup-grace-secs=" + grace,
        "--query-timeout-secs=" + (grace - 1),
        "--batch-timeout-secs=" + (grace - 1),
        "--job-retention-secs=" + grace);
  }

  private void watch(JarServer server, Clients clients) {
    Stopwatch time = Stopwatch.createStarted();
    LongSupplier now = () -> time.elapsed().dividedBy(PERIOD);
    clients.every(
        SAMPLE_PAUSE,
        () ->
            samples.add(
                new Sample(
                    now.getAsLong(), server.residentMebibytes(), Footprint.of(server.pid()))));
    System.out.println(
        "| until | cores |"
            + GAUGES.stream()
                .map(gauge -> " " + gauge.name() + ": median, most |")
                .collect(Collectors.joining()));
    System.out.println("|---".repeat(2 + GAUGES.size()) + "|");
    for (int i = 0; i < PERIODS; i++) {
      int period = i;
      Duration before = processorTime(server);
      await().forever().pollInterval(SAMPLE_PAUSE).until(() -> now.getAsLong() > period);
      assertThat(clients.faults).as("in %s", directory).isEmpty();
      double cores = (double) processorTime(server).minus(before).toMillis() / PERIOD.toMillis();
      StringBuilder line =
          new StringBuilder(
              String.format(
                  Locale.ROOT,
                  "| %tT | %.2f |",
                  LocalTime.MIDNIGHT.plus(PERIOD.multipliedBy(period + 1)),
                  cores));
      for (Gauge gauge : GAUGES) {
        line.append(" %d, %d |".formatted(median(gauge, period), Longs.max(values(gauge, period))));
      }
      System.out.println(line);
    }
  }

  private void assertFlat(Gauge gauge) {
    long limit = gauge.limit().applyAsLong(median(gauge, WARM_UP_PERIODS));
    for (int period = WARM_UP_PERIODS + 1; period < PERIODS; period++) {
      assertThat(median(gauge, period))
          .as("%s in period %d", gauge.name(), period + 1)
          .isLessThanOrEqualTo(limit);
    }
  }

  private long median(Gauge gauge, int period) {
    long[] values = values(gauge, period);
    return values[values.length / 2];
  }

  private long[] values(Gauge gauge, int period) {
    return samples.stream()
        .filter(sample -> sample.period() == period)
        .mapToLong(gauge.value())
        .sorted()
        .toArray();
  }

  private static Duration processorTime(JarServer server) {
    return ProcessHandle.of(server.pid())
        .flatMap(process -> process.info().totalCpuDuration())
        .orElseThrow();
  }
}
