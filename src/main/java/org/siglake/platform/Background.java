package org.siglake.platform;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IORunnable;
import org.siglake.errors.Failures;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One daemon thread for a module's periodic work. A task that fails is logged and runs again.
 * Nobody interrupts it: closing waits for the task at hand. Thread-safe.
 */
public final class Background implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Background.class);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

  private final String name;
  private final ScheduledThreadPoolExecutor executor;

  public Background(String name) {
    this.name = name;
    this.executor =
        new ScheduledThreadPoolExecutor(
            1,
            work -> {
              Thread thread = new Thread(work, name);
              thread.setDaemon(true);
              return thread;
            });
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** Runs a task again and again, with a pause before each run. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public Background every(Duration pause, IORunnable task) {
    long millis = pause.toMillis();
    executor.scheduleWithFixedDelay(() -> run(task), millis, millis, TimeUnit.MILLISECONDS);
    return this;
  }

  /** Runs a task once, after those that are due already, unless this has closed by then. */
  public void submit(IORunnable task) {
    after(Duration.ZERO, task);
  }

  /** As {@link #submit}, once some time has passed. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void after(Duration delay, IORunnable task) {
    try {
      executor.schedule(() -> run(task), delay.toNanos(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException e) {
      LOG.debug("{} has closed", name, e);
    }
  }

  @Override
  public void close() {
    executor.shutdown();
    try {
      if (!executor.awaitTermination(CLOSE_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
        LOG.warn("{} is still at work; not waiting for it any longer", name);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(IORunnable task) {
    try {
      if (!executor.isShutdown()) {
        task.run();
      }
    } catch (IOException | RuntimeException | Error e) {
      // Anything that escaped would end the schedule in silence.
      Failures.log(LOG, name + " failed, and will try again", e);
    }
  }
}
