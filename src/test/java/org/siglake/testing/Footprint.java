package org.siglake.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IORunnable;
import org.siglake.platform.Background;

/** The threads and open files of a process. Linux only. */
public record Footprint(long threads, long openFiles) {
  private static final Duration GLANCE = Duration.ofMillis(5);

  public static Footprint of(long pid) {
    return new Footprint(
        new File("/proc/" + pid + "/task").list().length,
        new File("/proc/" + pid + "/fd").list().length);
  }

  /** The most of each that it has at once. */
  public static Footprint during(long pid, IORunnable work) throws IOException {
    AtomicLong threads = new AtomicLong();
    AtomicLong openFiles = new AtomicLong();
    IORunnable glance =
        () -> {
          Footprint now = of(pid);
          threads.accumulateAndGet(now.threads, Math::max);
          openFiles.accumulateAndGet(now.openFiles, Math::max);
        };
    glance.run();
    try (Background watcher = new Background("footprint")) {
      watcher.every(GLANCE, glance);
      work.run();
    }
    return new Footprint(threads.get(), openFiles.get());
  }

  /** DuckDB has about a hundred files open in a scan of many, however many they are. */
  public Footprint withEngineFiles() {
    return new Footprint(threads, openFiles + 150);
  }

  /** The allowance is for pools that fill as they are used. */
  public void assertIsAbout(Footprint other) {
    assertThat(threads).as("threads").isLessThanOrEqualTo(other.threads + 20);
    assertThat(openFiles).as("open files").isLessThanOrEqualTo(other.openFiles + 30);
  }
}
