package org.siglake.cli.storage;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.storage.warehouse.ListedFile;
import org.siglake.tenancy.TenantId;
import org.springframework.context.ApplicationContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code siglake purge-dropped}. */
@Command(
    name = "purge-dropped",
    description = "Reports the files of deleted indexes, or deletes them as a compactor would.")
public final class PurgeDroppedCommand extends UpkeepCommand {
  @Option(names = "--apply", description = "Delete the files whose grace is over.")
  private boolean apply;

  @Override
  void run(ApplicationContext beans, TenantId tenant, PrintWriter out) throws IOException {
    DroppedTables dropped = beans.getBean(DroppedTables.class);
    List<DroppedTables.Dropped> tables = dropped.list(tenant::equals);
    for (DroppedTables.Dropped table : tables) {
      List<ListedFile> files = dropped.files(table);
      String fate = "would be deleted with --apply";
      if (!dropped.isDue(table)) {
        fate =
            "stay until "
                + table.due().truncatedTo(ChronoUnit.SECONDS)
                + " for queries that may still read them";
      } else if (apply && !dryRun) {
        dropped.purge(table);
        fate = "deleted";
      }
      long bytes = files.stream().mapToLong(ListedFile::bytes).sum();
      out.printf(
          Locale.ROOT,
          "%s (%s): %d files (%d bytes) %s%n",
          table.name(),
          table.uuid(),
          files.size(),
          bytes,
          fate);
    }
    if (tables.isEmpty()) {
      out.printf("%s: no deleted index has left files%n", tenant);
    }
  }
}
