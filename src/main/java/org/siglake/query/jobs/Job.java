package org.siglake.query.jobs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexLimit;
import org.siglake.query.format.Format;
import org.siglake.sql.Cost;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.SourceTable;
import org.siglake.tenancy.TenantId;

/**
 * A batch query as the catalog database has it.
 *
 * @param attempt how often it has been started, which tells one run of it from another
 * @param losses how often the server that ran it has gone silent
 * @param updated its last sign of life while it runs, and its end once it has ended
 */
public record Job(
    TenantId tenant,
    UUID id,
    Format format,
    Status status,
    int attempt,
    int losses,
    Instant submitted,
    @Nullable Instant started,
    Instant updated,
    long resultBytes,
    Report report) {

  /** Where a job stands. */
  public enum Status {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED,
    TIMEOUT;

    public boolean hasEnded() {
      return this != PENDING && this != RUNNING;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What is known of the query.
   *
   * @param estimate the cost when the job was submitted, or once it has succeeded that of its run
   * @param outcome of a job that succeeded
   * @param sources the tables that it has read, or null if the server that ran it did not say
   * @param limit that of its author, which whoever looks at it must cover
   */
  public record Report(
      Cost estimate,
      @Nullable QueryOutcome outcome,
      @Nullable String error,
      @Nullable List<SourceTable> sources,
      IndexLimit limit) {

    /** A job that release 0.1 stored has no limit. */
    public Report {
      limit = requireNonNullElse(limit, IndexLimit.ALL);
    }
  }

  Job havingRead(List<SourceTable> sources) {
    Report fuller =
        new Report(report.estimate(), report.outcome(), report.error(), sources, report.limit());
    return new Job(
        tenant,
        id,
        format,
        status,
        attempt,
        losses,
        submitted,
        started,
        updated,
        resultBytes,
        fuller);
  }
}
