package org.siglake.cli.storage;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.siglake.catalog.RestoreMark;
import org.siglake.check.Check;
import org.siglake.cli.server.Server;
import org.siglake.errors.SiglakeException;
import org.siglake.tenancy.TenantId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code siglake check}. */
@Command(
    name = "check",
    description =
        "Verifies the WAL and the warehouse, changes nothing, and exits with 1 if anything is wrong.")
public final class CheckCommand extends StorageCommand {

  @Option(
      names = "--tenant",
      paramLabel = "ID",
      description = "Check this tenant alone. Default: all.")
  private @Nullable TenantId tenant;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    try (Server server = open()) {
      server.context().getBean(RestoreMark.class).requireNone();
      Check check = server.context().getBean(Check.class);
      if (tenant != null && !check.tenants().contains(tenant)) {
        throw SiglakeException.invalid("The tenant \"%s\" has nothing stored.", tenant);
      }
      Check.Summary summary =
          check.run(next -> tenant == null || tenant.equals(next), out::println);
      out.printf(
          Locale.ROOT,
          "Problems: %d. Tables: %d. Sound data files: %d. Sound WAL segments: %d.%n",
          summary.problems(),
          summary.tables(),
          summary.dataFiles(),
          summary.segments());
      return summary.problems() == 0 ? 0 : 1;
    } catch (IOException | RuntimeException e) {
      throw stopped(e);
    }
  }
}
