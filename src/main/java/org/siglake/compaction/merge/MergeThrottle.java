package org.siglake.compaction.merge;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.siglake.platform.Shutdown;

/** What one merge runs after every few thousand rows, to give way to the drain. Not thread-safe. */
public final class MergeThrottle implements Runnable {
  private static final Duration GLANCE = Duration.ofMillis(100);

  /** While the drain is at work, a merge waits up to this many times as long as it has run. */
  private static final int WAIT_PER_WORK = 9;

  private final BooleanSupplier drainIsBusy;
  private final Shutdown shutdown;
  private long resumedNanos = System.nanoTime();

  public MergeThrottle(BooleanSupplier drainIsBusy, Shutdown shutdown) {
    this.drainIsBusy = drainIsBusy;
    this.shutdown = shutdown;
  }

  @Override
  public void run() {
    long now = System.nanoTime();
    long until = now + (now - resumedNanos) * WAIT_PER_WORK;
    boolean closing = shutdown.hasBegun();
    while (!closing && drainIsBusy.getAsBoolean() && until - System.nanoTime() > 0) {
      closing = shutdown.beginsWithin(GLANCE);
    }
    if (closing) {
      throw new CancellationException();
    }
    resumedNanos = System.nanoTime();
  }
}
