package org.siglake.freshness;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TableId;
import org.siglake.storage.Pin;
import org.siglake.tenancy.TenantId;

/** A view as the only table there is. */
record OneTable(TableView view) implements TableViews {
  @Override
  public List<IndexId> list(TenantId tenant, Predicate<IndexId> chosen) {
    return Stream.of(view.id()).filter(chosen).toList();
  }

  @Override
  public Optional<TableView> open(TenantId tenant, IndexId id) {
    return view.table().tableId().equals(new TableId(tenant, id))
        ? Optional.of(view)
        : Optional.empty();
  }

  @Override
  public Completeness waitingRows(TenantId tenant, Predicate<IndexId> chosen) {
    return Completeness.WHOLE;
  }

  @Override
  public Pin pin(Collection<DataFile> files, Runnable checkpoint) {
    return CheckedPins.pin(view.storage(), files, checkpoint);
  }
}
