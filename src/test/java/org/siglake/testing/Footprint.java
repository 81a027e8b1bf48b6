package org.siglake.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.siglake.platform.Background;

/** The most threads and open files that this process has had at once. */
public record Footprint(long threads, long openFiles) {
  private static final Duration GLANCE = Duration.ofMillis(2);

  public static Footprint during(Background.Task work) throws IOException {
    UnixOperatingSystemMXBean system =
        (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    AtomicLong openFiles = new AtomicLong();
    ManagementFactory.getThreadMXBean().resetPeakThreadCount();
    try (Background watcher = new Background("footprint")) {
      watcher.every(
          GLANCE, () -> openFiles.accumulateAndGet(system.getOpenFileDescriptorCount(), Math::max));
      work.run();
    }
    return new Footprint(ManagementFactory.getThreadMXBean().getPeakThreadCount(), openFiles.get());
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
