package org.siglake.query.jobs;

import java.time.Clock;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.siglake.audit.AuditLog;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.admission.Ending;
import org.siglake.query.jobs.Job.Status;
import org.siglake.sql.QueryOutcome;

/** Ends jobs. Of all who try, one succeeds, and that one writes the audit record. Thread-safe. */
@RoleComponent(Roles.QUERY)
record JobEndings(JobStore store, AuditLog audit, Clock clock) {

  /** Returns false if the job is no longer as it was seen. */
  boolean succeed(Job job, QueryOutcome outcome, long resultBytes) {
    return end(job, Ending.of(outcome), () -> store.succeed(job, outcome, resultBytes));
  }

  /** Returns false if the job is no longer as it was seen. */
  boolean fail(Job job, SiglakeException failure) {
    Status status =
        switch (failure.code()) {
          case TIMEOUT -> Status.TIMEOUT;
          case CANCELLED -> Status.CANCELLED;
          default -> Status.FAILED;
        };
    return end(
        job,
        Ending.of(failure, job.report().estimate()),
        () -> store.fail(job, status, failure.getMessage()));
  }

  private boolean end(Job job, Ending ending, BooleanSupplier change) {
    Optional<Submission> submission = store.submission(job);
    boolean ours = submission.isPresent() && change.getAsBoolean();
    if (ours) {
      audit.add(submission.orElseThrow().toAudit(ending, clock.instant()));
    }
    return ours;
  }
}
