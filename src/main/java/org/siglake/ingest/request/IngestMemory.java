package org.siglake.ingest.request;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.siglake.platform.SlowClients;

/** The memory that all ingest requests share. Thread-safe. */
final class IngestMemory {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final Duration POLL = Duration.ofMillis(10);

  private final long budget;
  private final SlowClients slowClients;
  private final AtomicLong used = new AtomicLong();

  IngestMemory(long budget, SlowClients slowClients) {
    this.budget = budget;
    this.slowClients = slowClients;
  }

  long budget() {
    return budget;
  }

  long used() {
    return used.get();
  }

  boolean tryTake(long bytes) {
    return used.getAndUpdate(now -> now + bytes > budget ? now : now + bytes) + bytes <= budget;
  }

  /** Tells slow clients to let go of what they hold, and returns whether there are any. */
  boolean makeRoom() {
    return slowClients.shed();
  }

  /**
   * Waits for what slow clients hold. To wait for other requests would only hold them up in turn.
   */
  boolean take(long bytes) {
    if (tryTake(bytes)) {
      return true;
    }
    long deadline = System.nanoTime() + (makeRoom() ? PATIENCE.toNanos() : 0);
    while (!tryTake(bytes)) {
      if (System.nanoTime() - deadline >= 0) {
        return false;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    return true;
  }

  void giveBack(long bytes) {
    used.addAndGet(-bytes);
  }
}
