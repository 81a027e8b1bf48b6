package org.siglake.ingest;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps a warning that each request could repeat to one a minute. Thread-safe. */
public final class Occasionally {
  private static final long INTERVAL_NANOS = Duration.ofMinutes(1).toNanos();

  private final AtomicLong due = new AtomicLong(System.nanoTime());

  public void run(Runnable warning) {
    long now = System.nanoTime();
    long next = due.get();
    if (now - next >= 0 && due.compareAndSet(next, now + INTERVAL_NANOS)) {
      warning.run();
    }
  }
}
