package org.siglake.query;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.siglake.audit.AuditRecord;
import org.siglake.audit.AuditRecord.Status;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.Cost;
import org.siglake.sql.QueryOutcome;
import org.siglake.tenancy.Identity;

/** A request, with who made it, where and when. */
record Submission(Identity caller, String endpoint, Instant arrived, SqlRequest request) {
  static final String RUN = "/api/v1/sql";
  static final String EXPLAIN = "/api/v1/sql/explain";

  /** How a query ended, and what was known of it by then. */
  record Ending(Status status, @Nullable Cost cost, boolean truncated, @Nullable String error) {
    static Ending of(QueryOutcome outcome) {
      return new Ending(Status.SUCCEEDED, outcome.cost(), outcome.truncated(), null);
    }

    static Ending planned(Cost cost) {
      return new Ending(Status.SUCCEEDED, cost, false, null);
    }

    static Ending of(SiglakeException failure, @Nullable Cost cost) {
      Status status =
          switch (failure.code()) {
            case TIMEOUT -> Status.TIMEOUT;
            case CANCELLED -> Status.CANCELLED;
            case TOO_MANY_REQUESTS, TOO_COSTLY, TOO_LARGE -> Status.REFUSED;
            default -> Status.FAILED;
          };
      return new Ending(status, cost, false, failure.getMessage());
    }
  }

  AuditRecord toAudit(Ending ending, Instant now) {
    boolean wantsRows = endpoint.equals(RUN) && !request.asksOnlyForCost();
    Cost cost = ending.cost();
    return new AuditRecord(
        arrived,
        caller,
        endpoint,
        request.auditText(),
        wantsRows ? request.resultFormat().toString() : null,
        request.runsAsJob() ? SqlRequest.BATCH : SqlRequest.INTERACTIVE,
        now.isAfter(arrived) ? Duration.between(arrived, now) : Duration.ZERO,
        ending.status(),
        cost == null
            ? null
            : new AuditRecord.Estimate(
                cost.complexityClass(),
                cost.estimatedBytesScanned(),
                cost.estimatedRowsProcessed()),
        ending.truncated(),
        ending.error());
  }
}
