package org.siglake.freshness;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.BatchReader;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TableId;
import org.siglake.mapping.TimeRange;
import org.siglake.storage.Pin;
import org.siglake.table.TableState;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;

/** A view of some of a table's files, and of no row in the WAL. */
public record StoredTable(TableState table, List<DataFile> files, TableFiles storage)
    implements TableView {

  public StoredTable withFiles(List<DataFile> others) {
    return new StoredTable(table, others, storage);
  }

  public TenantId tenant() {
    return table.tenant();
  }

  /** As the only table there is. */
  public TableViews alone() {
    return new Alone();
  }

  @Override
  public BufferedRows buffer(TimeRange times) {
    return new BufferedRows.Mapped(List.of());
  }

  private final class Alone implements TableViews {
    @Override
    public List<IndexId> list(TenantId tenant, Predicate<IndexId> chosen) {
      return Stream.of(id()).filter(chosen).toList();
    }

    @Override
    public Optional<TableView> open(TenantId tenant, IndexId id) {
      return table.tableId().equals(new TableId(tenant, id))
          ? Optional.of(StoredTable.this)
          : Optional.empty();
    }

    @Override
    public Completeness waitingRows(TenantId tenant, Predicate<IndexId> chosen) {
      return Completeness.WHOLE;
    }

    @Override
    public Pin pin(Collection<DataFile> wanted, Runnable checkpoint) {
      return CheckedPins.pin(storage, wanted, checkpoint);
    }

    @Override
    public Path dataDirectory() {
      return storage.localDirectory();
    }
  }

}
