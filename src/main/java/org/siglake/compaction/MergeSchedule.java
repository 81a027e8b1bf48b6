package org.siglake.compaction;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.siglake.platform.Background;
import org.siglake.platform.Niceness;
import org.siglake.platform.Roles;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * Runs promotion and merging on one thread that gives way to the drain and to queries. Thread-safe.
 */
@Component
@Profile(Roles.COMPACTOR)
@ConditionalOnWebApplication
final class MergeSchedule implements MergeRounds.Pace, AutoCloseable {
  private static final Duration CYCLE = Duration.ofSeconds(5);
  private static final Duration GLANCE = Duration.ofMillis(100);

  /** While the drain is at work, a merge waits up to this many times as long as it has run. */
  private static final int WAIT_PER_WORK = 9;

  private final DrainSchedule drain;
  private final Background background = new Background("merger");
  private final CountDownLatch closing = new CountDownLatch(1);
  private long resumedNanos;

  MergeSchedule(MergeRounds rounds, DrainSchedule drain) {
    this.drain = drain;
    background.submit(Niceness::lowerThisThread);
    background.every(CYCLE, () -> rounds.run(this));
  }

  @Override
  public boolean isStopped() {
    return closing.getCount() == 0;
  }

  @Override
  public Runnable startMerge() {
    resumedNanos = System.nanoTime();
    return this::giveWay;
  }

  private void giveWay() {
    long now = System.nanoTime();
    long until = now + (now - resumedNanos) * WAIT_PER_WORK;
    boolean closed = isStopped();
    while (!closed && drain.isBusy() && until - System.nanoTime() > 0) {
      closed = Uninterruptibles.awaitUninterruptibly(closing, GLANCE);
    }
    if (closed) {
      throw new CancellationException();
    }
    resumedNanos = System.nanoTime();
  }

  @Override
  public void close() {
    closing.countDown();
    background.close();
  }
}
