package org.siglake.table;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.siglake.mapping.IndexId;
import org.siglake.storage.database.Statements;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.springframework.stereotype.Component;

/** Tells which tables have changed, with one statement for all of them. Thread-safe. */
@Component
public final class TableVersions {
  private static final String SELECT =
      "SELECT table_namespace, table_name, metadata_location FROM iceberg_tables"
          + " WHERE "
          + CatalogEntries.OURS
          + " ORDER BY 1, 2";

  private final Statements database;

  public TableVersions(DataSource database) {
    this.database = new Statements(database);
  }

  /** The {@link TableState#metadataLocation} of every table of every tenant. */
  public Map<Lane, String> all() {
    Map<Lane, String> versions = new LinkedHashMap<>();
    Statements.Row<Row> reader =
        row -> new Row(row.getString(1), row.getString(2), row.getString(3));
    for (Row row : database.select(SELECT, reader)) {
      Optional<TenantId> tenant = TenantId.tryParse(row.namespace());
      Optional<IndexId> index = IndexId.tryParse(row.name());
      if (tenant.isPresent() && index.isPresent()) {
        versions.put(new Lane(tenant.get(), index.get()), row.metadataLocation());
      }
    }
    return versions;
  }

  private record Row(String namespace, String name, String metadataLocation) {}
}
