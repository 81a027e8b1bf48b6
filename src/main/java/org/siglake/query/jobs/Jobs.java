package org.siglake.query.jobs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.function.IOConsumer;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.Access;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.platform.Schedule;
import org.siglake.query.QueryCall;
import org.siglake.query.QuerySettings;
import org.siglake.query.SqlRequest;
import org.siglake.query.admission.Arrival;
import org.siglake.query.admission.QueryQueue;
import org.siglake.sql.Cost;
import org.siglake.sql.Query;
import org.springframework.context.annotation.Bean;

/** What a tenant can do with its jobs, on any query server, until they expire. Thread-safe. */
@RoleComponent(Roles.QUERY)
public record Jobs(
    JobStore store,
    JobResults results,
    JobEndings endings,
    JobExecutor runner,
    JobSources sources,
    QueryQueue queue,
    QuerySettings settings,
    Clock clock) {
  private static final Duration SWEEP = Duration.ofSeconds(10);

  /** A tenant's stored results may fill this many of the largest. */
  private static final int MAX_STORED_RESULTS = 10;

  @Bean
  Schedule jobExpiry() {
    return new Schedule("job-expiry")
        .atStart(this::sweep)
        .every(Comparators.min(SWEEP, settings.jobRetention()), "job expiry", this::sweep);
  }

  /** Plans the request in the call, so that a wrong one fails now. Returns once it is durable. */
  public UUID submit(QueryCall call, SqlRequest request) {
    Arrival arrival = call.arrival();
    Query query = request.toQuery(call.access(), settings, arrival.time());
    Cost estimate = call.estimate(query);
    query.limits().check(estimate);
    UUID id =
        add(
            new Submission(arrival.caller(), arrival.endpoint(), arrival.time(), request),
            estimate);
    call.continueAsJob();
    return id;
  }

  private synchronized UUID add(Submission submission, Cost estimate) {
    JobStore.Usage usage = store.usage(submission.caller().tenant());
    if (usage.openJobs() >= settings.maxTenantJobs()) {
      throw ErrorCode.TOO_MANY_REQUESTS.error(
          "This tenant has %d jobs pending or running, which is the limit (--max-tenant-jobs). Wait for one, or cancel one.",
          usage.openJobs());
    }
    if (usage.resultBytes() / MAX_STORED_RESULTS >= settings.maxResult().toBytes()) {
      throw ErrorCode.TOO_MANY_REQUESTS.error(
          "This tenant's stored results take %d bytes, and the limit is %d times --max-result-bytes. Wait for some to expire.",
          usage.resultBytes(), MAX_STORED_RESULTS);
    }
    UUID id = store.add(submission, estimate);
    runner.wake();
    return id;
  }

  /** The job, less a result that may hold erased rows. */
  public Job current(Access access, String id) throws IOException {
    Job job = require(access, id);
    return sources.withdrawIfErased(job) ? require(access, id) : job;
  }

  /** A job that may have read what the caller cannot is as unknown as one that never was. */
  private Job require(Access access, String id) {
    return parse(id)
        .flatMap(uuid -> store.find(access.tenant(), uuid))
        .filter(job -> access.limit().covers(job.report().limit()))
        .filter(job -> expiry(job).filter(clock.instant()::isAfter).isEmpty())
        .orElseThrow(() -> notFound(id));
  }

  /** When a job that has ended will be gone. */
  public Optional<Instant> expiry(Job job) {
    return job.status().hasEnded()
        ? Optional.of(job.updated().plus(settings.jobRetention()))
        : Optional.empty();
  }

  /** A result has a place in the queue while it is sent. */
  public void sendResult(Job job, IOConsumer<InputStream> sender) throws IOException {
    try (QueryQueue.Ticket ticket = queue.ticket(job.tenant())) {
      ticket.takePlace();
      try (InputStream result = openResult(job)) {
        sender.accept(result);
      }
    }
  }

  private InputStream openResult(Job job) throws IOException {
    if (job.status() != Job.Status.SUCCEEDED) {
      throw ErrorCode.CONFLICT.error(
          "The job has no result: its status is %s. %s",
          job.status(),
          requireNonNullElse(job.report().error(), "Ask again once it has succeeded."));
    }
    return results.open(job).orElseThrow(() -> notFound(job.id().toString()));
  }

  public Job cancel(Access access, String id) {
    Job job = require(access, id);
    while (!job.status().hasEnded()) {
      endings.fail(job, ErrorCode.CANCELLED.error("The job was cancelled."));
      runner.wake();
      job = require(access, id);
    }
    if (job.status() != Job.Status.CANCELLED) {
      throw ErrorCode.CONFLICT.error(
          "The job cannot be cancelled: it has ended, with the status %s.", job.status());
    }
    return job;
  }

  private void sweep() throws IOException {
    List<Job> kept = new ArrayList<>();
    for (Job job : store.ended()) {
      if (expiry(job).filter(clock.instant()::isAfter).isPresent()) {
        // The files first, since only the job names them.
        results.deleteAllAttempts(job);
        store.remove(job);
      } else {
        kept.add(job);
      }
    }
    sources.withdrawErased(kept);
  }

  private static Optional<UUID> parse(String id) {
    try {
      return Optional.of(UUID.fromString(id));
    } catch (IllegalArgumentException notAnId) {
      return Optional.empty();
    }
  }

  private SiglakeException notFound(String id) {
    return ErrorCode.NOT_FOUND.error(
        "There is no job \"%s\". A job is kept for %d s after it has ended.",
        id, settings.jobRetention().toSeconds());
  }
}
