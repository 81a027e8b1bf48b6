package org.siglake.query.jobs;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.platform.Schedule;
import org.siglake.query.QuerySettings;
import org.siglake.query.admission.Polling;
import org.siglake.query.format.ResultWriter;
import org.siglake.query.format.Spool;
import org.siglake.query.jobs.Job.Status;
import org.siglake.sql.Query;
import org.siglake.sql.QueryEngine;
import org.siglake.sql.QueryHandle;
import org.siglake.sql.QueryOutcome;
import org.siglake.storage.ScratchDirectory;
import org.siglake.tenancy.FairShare;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;

/**
 * Runs pending jobs, whichever server took them in, and takes over those of a server that has gone
 * silent. Thread-safe.
 */
@RoleComponent(Roles.QUERY)
final class JobExecutor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobExecutor.class);

  private static final Duration BEAT = Duration.ofSeconds(1);
  private static final Duration SILENCE = Duration.ofSeconds(30);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

  /** The job itself may be what ends its servers. */
  private static final int MAX_RETRIES = 1;

  private final JobStore store;
  private final JobResults results;
  private final JobEndings endings;
  private final QueryEngine engine;
  private final QuerySettings settings;
  private final Path spillDirectory;
  private final Clock clock;

  private final Schedule schedule = new Schedule("jobs").every(BEAT, "jobs", this::beat);
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("job").setDaemon(true).build());

  // These two change only on the schedule's thread.
  private final FairShare slots;
  private final Map<Job, QueryHandle> running = new ConcurrentHashMap<>();

  JobExecutor(
      JobStore store,
      JobResults results,
      JobEndings endings,
      QueryEngine engine,
      QuerySettings settings,
      ScratchDirectory scratch,
      Clock clock,
      MeterRegistry metrics) {
    this.store = store;
    this.results = results;
    this.endings = endings;
    this.engine = engine;
    this.settings = settings;
    this.spillDirectory = scratch.path();
    this.clock = clock;
    this.slots = new FairShare(settings.maxRunningJobs());
    metrics.gaugeMapSize("siglake.query.jobs.running", List.of(), running);
  }

  @Bean
  Schedule jobBeat() {
    return schedule;
  }

  /** Acts on a change in the jobs now, and not at the next beat. */
  void wake() {
    schedule.submit(this::beat);
  }

  private void beat() {
    running.forEach(
        (job, handle) -> {
          if (!store.keepAlive(job)) {
            handle.cancel("The job was cancelled, or another server has taken it over.");
          }
        });
    List<Job> pending = new ArrayList<>();
    for (Job job : store.open()) {
      if (job.status() == Status.PENDING) {
        pending.add(job);
      } else if (job.updated().plus(SILENCE).isBefore(clock.instant())) {
        recover(job);
      }
    }
    Optional<Job> next = slots.next(pending, Job::tenant);
    while (next.isPresent()) {
      pending.remove(next.get());
      store
          .claim(next.get())
          .ifPresent(job -> store.submission(job).ifPresent(text -> start(job, text)));
      next = slots.next(pending, Job::tenant);
    }
  }

  private void recover(Job lost) {
    LOG.warn("The server that ran job {} has gone silent", lost.id());
    if (lost.losses() < MAX_RETRIES) {
      store.putBackLost(lost);
    } else {
      endings.fail(
          lost,
          ErrorCode.INTERNAL.error(
              "The job's server died twice while running it. See their logs before you submit it again."));
    }
  }

  private void start(Job job, Submission submission) {
    QueryHandle handle =
        new QueryHandle(submission.request().timeoutWithin(settings.batchTimeout()));
    slots.take(job.tenant());
    running.put(job, handle);
    threads.execute(
        () -> {
          try {
            run(
                job,
                submission
                    .request()
                    .toQuery(submission.caller().access(), settings, submission.arrived()),
                handle);
          } catch (SiglakeException e) {
            Failures.log(
                LOG, "Cannot record the end of job " + job.id() + "; it will count as lost", e);
          } finally {
            schedule.submit(() -> vacate(job));
          }
        });
  }

  private void run(Job job, Query query, QueryHandle handle) {
    try (Spool spool = new Spool(spillDirectory, settings.maxResult())) {
      ResultWriter writer = job.format().writer(spool.output());
      QueryOutcome outcome = Polling.result(engine.run(query, handle, writer), () -> {});
      writer.finish(outcome);
      results.write(job, spool);
      if (!endings.succeed(job.havingRead(handle.sources()), outcome, spool.size())) {
        results.deleteAttempt(job);
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      SiglakeException failure = Failures.explain(e);
      if (failure.code() == ErrorCode.CANCELLED) {
        // This applies only if the job is still ours, which is when the server is stopping.
        store.putBack(job);
      } else {
        endings.fail(job.havingRead(handle.sources()), failure);
      }
    }
  }

  private void vacate(Job job) {
    running.remove(job);
    slots.release(job.tenant(), 1);
    beat();
  }

  @Override
  public void close() {

    running.values().forEach(handle -> handle.cancel("The server is stopping."));
    MoreExecutors.shutdownAndAwaitTermination(threads, CLOSE_TIMEOUT);
  }
}
