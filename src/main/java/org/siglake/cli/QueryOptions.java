package org.siglake.cli;

import java.time.Duration;
import org.siglake.audit.AuditSettings;
import picocli.CommandLine.Option;

/** How the query role shares itself out, and what it records. */
final class QueryOptions {
  @Option(
      names = "--audit-flush-secs",
      defaultValue = "5",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "How often records of queries are committed to query_audit.")
  private int auditFlushSeconds;

  AuditSettings audit() {
    return new AuditSettings(Duration.ofSeconds(auditFlushSeconds));
  }
}
