package org.siglake.query.admission;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.siglake.audit.AuditRecord;
import org.siglake.security.Identity;
import org.siglake.sql.Cost;

/** Who made a request, where and when. */
public record Arrival(Identity caller, String endpoint, Instant time) {
  /**
   * What the audit shows of the request itself.
   *
   * @param format null unless it asks for rows
   */
  public record Question(String text, @Nullable String format, String priority) {}

  public AuditRecord toAudit(Question question, Ending ending, Instant now) {
    Cost cost = ending.cost();
    return new AuditRecord(
        time,
        caller,
        endpoint,
        question.text(),
        question.format(),
        question.priority(),
        now.isAfter(time) ? Duration.between(time, now) : Duration.ZERO,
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
