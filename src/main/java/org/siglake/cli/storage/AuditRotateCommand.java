package org.siglake.cli.storage;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexId;
import org.siglake.retention.AuditRotation;
import org.siglake.tenancy.TenantId;
import org.springframework.context.ApplicationContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code siglake audit-rotate}. */
@Command(
    name = "audit-rotate",
    description = "Deletes all rows of query_audit, or with --max-age-secs only its old snapshots.")
public final class AuditRotateCommand extends UpkeepCommand {
  @Option(
      names = "--max-age-secs",
      paramLabel = "N",
      description = "Keep the rows, and expire the snapshots that were replaced this long ago.")
  private @Nullable Duration maxAge;

  @Override
  void run(ApplicationContext beans, TenantId tenant, PrintWriter out) throws IOException {
    AuditRotation rotation = beans.getBean(AuditRotation.class);
    String outcome;
    if (maxAge == null) {
      outcome =
          dryRun
              ? rotation.rows(tenant) + " rows would be deleted"
              : record(beans, tenant, IndexId.QUERY_AUDIT, () -> rotation.recreate(tenant))
                  + " rows deleted";
    } else {
      outcome =
          dryRun
              ? rotation.oldSnapshots(tenant, maxAge) + " snapshots would expire"
              : rotation.expire(tenant, maxAge) + " snapshots expired";
    }
    out.printf("%s/%s: %s%n", tenant, IndexId.QUERY_AUDIT, outcome);
  }
}
