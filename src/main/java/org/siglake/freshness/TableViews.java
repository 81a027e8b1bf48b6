package org.siglake.freshness;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.siglake.mapping.IndexId;
import org.siglake.storage.Pin;
import org.siglake.tenancy.TenantId;

/** The tables that a tenant's queries can read. Thread-safe. */
public interface TableViews {
  /** The chosen ones of the built-in tables and the tenant's indexes, in name order. */
  List<IndexId> list(TenantId tenant, Predicate<IndexId> chosen);

  /**
   * Pins a table as it is now. Open each table once per query, so that every mention of it sees the
   * same rows.
   */
  Optional<TableView> open(TenantId tenant, IndexId id);

  /** For each chosen id, of those that have no table, why its rows wait and what releases them. */
  Completeness waitingRows(TenantId tenant, Predicate<IndexId> chosen);

  /**
   * Has the files that a query reads at their {@link TableView#localPath} until the pin is closed.
   *
   * @param checkpoint runs again and again while files are fetched, and ends the wait by throwing
   */
  Pin pin(Collection<DataFile> files, Runnable checkpoint);
}
