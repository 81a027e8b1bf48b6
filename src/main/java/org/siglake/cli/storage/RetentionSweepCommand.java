package org.siglake.cli.storage;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.siglake.errors.ErrorCode;
import org.siglake.retention.RetentionRun;
import org.siglake.retention.RetentionSweep;
import org.siglake.tenancy.TenantId;
import org.springframework.context.ApplicationContext;
import picocli.CommandLine.Command;

/** {@code siglake retention-sweep}. */
@Command(
    name = "retention-sweep",
    description = "Takes expired files out of the tables, and deletes those whose grace is over.")
public final class RetentionSweepCommand extends UpkeepCommand {
  private boolean succeeded = true;

  @Override
  void run(ApplicationContext beans, TenantId tenant, PrintWriter out) throws IOException {
    List<RetentionSweep.Expired> found = new ArrayList<>();
    succeeded &=
        dryRun
            ? beans.getBean(RetentionSweep.class).preview(tenant::equals, found::add)
            : beans.getBean(RetentionRun.class).run(tenant::equals, found::add);
    found.forEach(expired -> out.println(expired.describe(dryRun ? "would expire" : "expired")));
    if (found.isEmpty()) {
      out.printf("%s: nothing has expired%n", tenant);
    }
  }

  @Override
  public Integer call() throws IOException {
    int status = super.call();
    if (!succeeded) {
      throw ErrorCode.INTERNAL.error("Some tables could not be swept; the log above says why.");
    }
    return status;
  }
}
