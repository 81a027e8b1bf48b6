package org.siglake.benchmark;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.Awaitility;

/** Waits for a condition, or for a moment that a pace or a server has set. */
final class Waiting {
  static final Duration CLOSELY = Duration.ofMillis(50);
  static final Duration LOOSELY = Duration.ofSeconds(1);

  private static final Duration PATIENCE = Duration.ofMinutes(30);

  private Waiting() {}

  static void until(String what, Duration interval, Callable<Boolean> condition) {
    Awaitility.await(what)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(interval)
        .atMost(PATIENCE)
        .until(condition);
  }

  static void untilNanoTime(long moment) {
    while (moment - System.nanoTime() > 0) {
      LockSupport.parkNanos(moment - System.nanoTime());
    }
  }
}
