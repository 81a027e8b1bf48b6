package org.siglake.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import org.siglake.retention.Cleanup;
import org.siglake.retention.DroppedTables;
import org.siglake.retention.RetentionSweep;
import org.siglake.retention.WalCleanup;
import org.siglake.tenancy.TenantId;
import org.springframework.context.ApplicationContext;
import picocli.CommandLine.Command;

/** {@code siglake retention-sweep}. */
@Command(
    name = "retention-sweep",
    description = "Takes expired files out of the tables, and deletes those whose grace is over.")
final class RetentionSweepCommand extends UpkeepCommand {
  private boolean succeeded = true;

  @Override
  void run(ApplicationContext beans, TenantId tenant, PrintWriter out) throws IOException {
    RetentionSweep sweep = beans.getBean(RetentionSweep.class);
    List<RetentionSweep.Expired> found = new ArrayList<>();
    if (dryRun) {
      succeeded &= sweep.preview(tenant::equals, found::add);
    } else {
      // What needs no room comes first, in case the disk is full.
      beans.getBean(WalCleanup.class).deleteSegments(tenant::equals);
      beans.getBean(DroppedTables.class).purgeDiscarded(tenant::equals);
      succeeded &= beans.getBean(Cleanup.class).pass(tenant::equals);
      succeeded &= sweep.sweep(tenant::equals, found::add);
    }
    for (RetentionSweep.Expired expired : found) {
      out.printf(
          Locale.ROOT,
          "%s: %d rows in %d files (%d bytes) %s%s%n",
          expired.table(),
          expired.rows(),
          expired.files(),
          expired.bytes(),
          dryRun ? "would expire" : "expired",
          expired.indexRemoved() ? ", and the index with them" : "");
    }
    if (found.isEmpty()) {
      out.printf("%s: nothing has expired%n", tenant);
    }
  }

  @Override
  public Integer call() throws IOException {
    int status = super.call();
    if (!succeeded) {
      throw new SiglakeException(
          ErrorCode.INTERNAL, "Some tables could not be swept; the log above says why.");
    }
    return status;
  }
}
