package org.siglake.cli.storage;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexId;
import org.siglake.table.SchemaChange;
import org.siglake.table.SchemaMigrations;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.springframework.context.ApplicationContext;
import picocli.CommandLine.Command;

/** {@code siglake migrate-schema}. */
@Command(
    name = "migrate-schema",
    description = "Adds the columns that tables lack, promoted ones too. Safe to repeat.")
public final class MigrateSchemaCommand extends UpkeepCommand {
  private final List<String> refusals = new ArrayList<>();

  @Override
  void run(ApplicationContext beans, TenantId tenant, PrintWriter out) throws IOException {
    Tables tables = beans.getBean(Tables.class);
    SchemaMigrations migrations = beans.getBean(SchemaMigrations.class);
    int changed = 0;
    for (IndexId index : tables.list(tenant)) {
      Optional<SchemaChange> change = tables.load(tenant, index).map(migrations::plan);
      change.ifPresent(
          planned -> planned.refused().forEach(refusal -> refusals.add(tenant + ": " + refusal)));
      List<String> columns = change.map(SchemaChange::added).orElse(List.of());
      if (!columns.isEmpty()) {
        if (!dryRun) {
          record(beans, tenant, index, () -> migrations.loadMigrated(tenant, index));
        }
        changed++;
        out.printf(
            "%s/%s: %s %s%n",
            tenant, index, dryRun ? "would add" : "added", String.join(", ", columns));
      }
    }
    if (changed == 0) {
      out.printf("%s: no column to add%n", tenant);
    }
  }

  @Override
  boolean createsStorage() {
    return !dryRun;
  }

  @Override
  public Integer call() throws IOException {
    int status = super.call();
    if (!refusals.isEmpty()) {
      throw SiglakeException.invalid(String.join(" ", refusals));
    }
    return status;
  }
}
