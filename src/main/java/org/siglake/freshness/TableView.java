package org.siglake.freshness;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.siglake.datafile.index.RowIndex;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.Promotion;
import org.siglake.mapping.TimeRange;
import org.siglake.storage.Pin;
import org.siglake.table.TableState;
import org.siglake.table.files.TableFiles;

/**
 * One table at one moment. Each row is either in the files or in the buffer, never in both. A view
 * holds nothing open, and is thread-safe.
 */
public interface TableView {
  TableState table();

  TableFiles storage();

  /** The committed Parquet files, with their column bounds. A file may lack the newest columns. */
  List<DataFile> files();

  default IndexId id() {
    return table().id();
  }

  /** Tells the time column, the tokenizers and the default search fields. */
  default DocMapping mapping() {
    return table().config().docMapping();
  }

  /** The columns, with the field ids that the files carry. */
  default Schema schema() {
    return table().schema();
  }

  /** The columns that copy attributes. A file may lack some. */
  default List<Promotion> promotions() {
    return table().promotions();
  }

  default Path localPath(DataFile file) {
    return storage().localPath(file);
  }

  /** The event times that a file's rows lie within. */
  default TimeRange times(DataFile file) {
    return table().times(file);
  }

  /** A file's accelerators, unless its footer cannot be read. */
  default Optional<RowIndex> index(DataFile file) {
    return storage().index(table(), file);
  }

  /** The uncommitted rows, less those that are known to lie outside a range of event times. */
  BufferedRows buffer(TimeRange times);

  /** As the only table there is. */
  default TableViews alone() {
    return new OneTable(this);
  }

  /** Which acknowledged rows the view lacks. */
  default Completeness completeness() {
    return Completeness.WHOLE;
  }

  /** Keeps the buffer's segments from clean-up. Take it at once if you may read them for long. */
  default Pin hold() {
    return () -> {};
  }

  /** Whether the table has taken all of this view's buffer by now. */
  default boolean isBufferCommitted() {
    return true;
  }
}
