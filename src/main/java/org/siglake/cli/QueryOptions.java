package org.siglake.cli;

import java.time.Duration;
import org.siglake.audit.AuditSettings;
import org.siglake.query.QuerySettings;
import org.springframework.util.unit.DataSize;
import picocli.CommandLine.Option;

/** How the query role shares itself out, and what it records. */
final class QueryOptions {
  @Option(
      names = "--max-rows",
      defaultValue = "100000",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "The most rows in a records answer.")
  private int maxRows;

  @Option(
      names = "--max-result-bytes",
      defaultValue = "1GiB",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "The largest records answer, and the largest result of a job.")
  private DataSize maxResultBytes;

  @Option(
      names = "--query-timeout-secs",
      defaultValue = "60",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "How long an interactive query may take.")
  private int queryTimeoutSeconds;

  @Option(
      names = "--max-running-queries",
      defaultValue = "8",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "The interactive queries that run at once. One tenant gets half.")
  private int maxRunningQueries;

  @Option(
      names = "--max-open-queries",
      defaultValue = "128",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "The queries that wait, run or are being sent at once. One tenant gets half.")
  private int maxOpenQueries;

  @Option(
      names = "--batch-timeout-secs",
      defaultValue = "3600",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "How long a job may run.")
  private int batchTimeoutSeconds;

  @Option(
      names = "--max-running-jobs",
      defaultValue = "2",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "The jobs that one server runs at once. One tenant gets half.")
  private int maxRunningJobs;

  @Option(
      names = "--max-tenant-jobs",
      defaultValue = "100",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "The jobs that a tenant may have pending or running.")
  private int maxTenantJobs;

  @Option(
      names = "--job-retention-secs",
      defaultValue = "86400",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "How long a job and its result are kept after it has ended.")
  private int jobRetentionSeconds;

  @Option(
      names = "--audit-flush-secs",
      defaultValue = "5",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "How often records of queries are committed to query_audit.")
  private int auditFlushSeconds;

  QuerySettings settings() {
    return new QuerySettings(
        maxRows,
        maxResultBytes,
        Duration.ofSeconds(queryTimeoutSeconds),
        maxRunningQueries,
        maxOpenQueries,
        Duration.ofSeconds(batchTimeoutSeconds),
        maxRunningJobs,
        maxTenantJobs,
        Duration.ofSeconds(jobRetentionSeconds));
  }

  AuditSettings audit() {
    return new AuditSettings(Duration.ofSeconds(auditFlushSeconds));
  }
}
