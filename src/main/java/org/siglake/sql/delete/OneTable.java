package org.siglake.sql.delete;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.siglake.freshness.Completeness;
import org.siglake.freshness.StoredTable;
import org.siglake.freshness.TableView;
import org.siglake.freshness.TableViews;
import org.siglake.mapping.IndexId;
import org.siglake.storage.Pin;
import org.siglake.tenancy.TenantId;

/** A view as the only table there is. */
record OneTable(TableView view) implements TableViews {
  @Override
  public List<IndexId> list(TenantId tenant, Predicate<IndexId> chosen) {
    return stored().list(tenant, chosen);
  }

  @Override
  public Optional<TableView> open(TenantId tenant, IndexId id) {
    return stored().open(tenant, id).map(found -> view);
  }

  @Override
  public Completeness waitingRows(TenantId tenant, Predicate<IndexId> chosen) {
    return Completeness.WHOLE;
  }

  @Override
  public Pin pin(Collection<DataFile> files, Runnable checkpoint) {
    return stored().pin(files, checkpoint);
  }

  @Override
  public Path dataDirectory() {
    return stored().dataDirectory();
  }

  private TableViews stored() {
    return new StoredTable(view.table(), view.files(), view.storage()).alone();
  }
}
