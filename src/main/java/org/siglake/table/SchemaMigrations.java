package org.siglake.table;

import java.util.Optional;
import org.siglake.mapping.IndexId;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/** Adds the columns that this release and the declared promotions ask of a table. Thread-safe. */
@Component
public record SchemaMigrations(Tables tables, TableEdits edits, TableSettings settings) {

  /** As {@link Tables#load}, but it first adds any columns that the table lacks. */
  public Optional<TableState> loadMigrated(TenantId tenant, IndexId index) {
    while (true) {
      Optional<TableState> table = tables.load(tenant, index);
      Optional<SchemaChange> change =
          table.map(this::plan).filter(planned -> !planned.added().isEmpty());
      if (change.isEmpty()) {
        return table;
      }
      edits.apply(change.get());
    }
  }

  /** What a table lacks. */
  public SchemaChange plan(TableState table) {
    SchemaChange change = new SchemaChange(table);
    if (table.id().equals(IndexId.EVENTS)) {
      settings.declaredPromotions().stream()
          .filter(promotion -> !table.promotions().contains(promotion))
          .forEach(change::promote);
    }
    return change;
  }
}
