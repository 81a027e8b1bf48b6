package org.siglake.platform;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * Periodic jobs that share one thread. As a bean, it starts once the application is wired and
 * before the ports open, and stops after the last request and before any bean closes. Thread-safe
 * once it has its jobs.
 */
public final class Schedule implements SmartLifecycle, MeterBinder {
  private static final String RUNS = "siglake.background.runs";

  private final String threadName;
  private final List<Consumer<Background>> jobs = new ArrayList<>();
  private MeterRegistry metrics = Metrics.globalRegistry;
  private volatile @Nullable Background thread;

  public Schedule(String threadName) {
    this.threadName = threadName;
  }

  /** Adds a job that runs once, before the others. */
  public Schedule atStart(IORunnable job) {
    jobs.add(started -> started.submit(job));
    return this;
  }

  /**
   * Adds a job that runs again and again, with a pause before each run, whether or not it fails.
   */
  public Schedule every(Duration pause, String name, IORunnable job) {
    jobs.add(
        started -> {
          Timer succeeded = metrics.timer(RUNS, "task", name, "outcome", "ok");
          Timer failed = metrics.timer(RUNS, "task", name, "outcome", "failed");
          started.every(pause, () -> measure(job, succeeded, failed));
        });
    return this;
  }

  /** Runs a task once, after those that are due, unless the schedule is not running. */
  public void submit(IORunnable task) {
    Background started = thread;
    if (started != null) {
      started.submit(task);
    }
  }

  private static void measure(IORunnable job, Timer succeeded, Timer failed) throws IOException {
    Timer.Sample run = Timer.start();
    Timer outcome = failed;
    try {
      job.run();
      outcome = succeeded;
    } finally {
      run.stop(outcome);
    }
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    metrics = registry;
  }

  @Override
  public void start() {
    Background started = new Background(threadName);
    jobs.forEach(job -> job.accept(started));
    thread = started;
  }

  @Override
  public void stop() {
    Background started = thread;
    thread = null;
    if (started != null) {
      started.close();
    }
  }

  @Override
  public boolean isRunning() {
    return thread != null;
  }

  @Override
  public int getPhase() {
    return 0;
  }
}
