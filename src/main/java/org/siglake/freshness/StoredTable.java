package org.siglake.freshness;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.siglake.mapping.TimeRange;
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

  @Override
  public BufferedRows buffer(TimeRange times) {
    return new BufferedRows.Mapped(List.of());
  }
}
