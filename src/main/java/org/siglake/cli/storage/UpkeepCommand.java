package org.siglake.cli.storage;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.cli.server.Server;
import org.siglake.errors.SiglakeException;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.springframework.context.ApplicationContext;
import picocli.CommandLine.Option;

/** A command that does one job on the tables of each tenant, and exits. */
abstract class UpkeepCommand extends StorageCommand {
  @Option(
      names = "--tenant",
      paramLabel = "ID",
      description = "Work on this tenant alone. Default: on all.")
  private @Nullable TenantId tenant;

  @Option(names = "--dry-run", description = "Say what would be done, and change nothing.")
  boolean dryRun;

  /** Does the job for one tenant, and prints what it did. */
  abstract void run(ApplicationContext beans, TenantId tenant, PrintWriter out) throws IOException;

  @Override
  public Integer call() throws IOException {
    try (Server server = open()) {
      List<TenantId> known = server.context().getBean(Tables.class).tenants();
      if (tenant != null && !known.contains(tenant)) {
        throw SiglakeException.invalid("The tenant \"%s\" has no table.", tenant);
      }
      PrintWriter out = spec.commandLine().getOut();
      if (known.isEmpty()) {
        out.println("There is no table yet.");
      }
      for (TenantId next : tenant == null ? known : List.of(tenant)) {
        run(server.context(), next, out);
      }
    }
    return 0;
  }
}
