package org.siglake.query.admission;

import org.jspecify.annotations.Nullable;
import org.siglake.audit.AuditRecord.Status;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.Cost;
import org.siglake.sql.QueryOutcome;

/** How a query ended, and what was known of it by then. */
public record Ending(
    Status status, @Nullable Cost cost, boolean truncated, @Nullable String error) {
  public static Ending of(QueryOutcome outcome) {
    return succeeded(outcome.cost(), outcome.truncated());
  }

  public static Ending of(SiglakeException failure, @Nullable Cost cost) {
    Status status =
        switch (failure.code()) {
          case TIMEOUT -> Status.TIMEOUT;
          case CANCELLED -> Status.CANCELLED;
          case TOO_MANY_REQUESTS, TOO_COSTLY, TOO_LARGE -> Status.REFUSED;
          default -> Status.FAILED;
        };
    return new Ending(status, cost, false, failure.getMessage());
  }

  public static Ending succeeded(@Nullable Cost cost, boolean truncated) {
    return new Ending(Status.SUCCEEDED, cost, truncated, null);
  }

  public static Ending refused(SiglakeException refusal) {
    return new Ending(Status.REFUSED, null, false, refusal.getMessage());
  }
}
