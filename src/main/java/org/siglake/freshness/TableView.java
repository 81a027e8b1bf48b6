package org.siglake.freshness;

import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexId;

/**
 * One table at one moment. Each row is either in the files or in the buffer, never in both. A view
 * holds nothing open, and is thread-safe.
 */
public interface TableView {
  IndexId id();

  /** Tells the time column, the tokenizers and the default search fields. */
  DocMapping mapping();

  /** The columns, with the field ids that the files carry. */
  Schema schema();

  /** The committed Parquet files, with their column bounds. A file may lack the newest columns. */
  List<DataFile> files();

  Path localPath(DataFile file);

  /**
   * The uncommitted rows, less those that are known to lie outside a range of event times.
   *
   * @param minMicros the earliest time of interest, inclusive
   * @param maxMicros the latest time of interest, inclusive
   */
  BufferedRows buffer(long minMicros, long maxMicros);

  /** What the caller should know about this view, such as rows that it had to leave out. */
  List<String> warnings();
}
