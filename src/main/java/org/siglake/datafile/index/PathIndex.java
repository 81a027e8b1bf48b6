package org.siglake.datafile.index;

import java.io.IOException;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.json.PathCounts;

/**
 * Tells which paths the rows of a file or a batch have in one column of JSON. Those of any column
 * but {@code attributes} begin with its name. Thread-safe.
 */
public interface PathIndex {
  /** Of all the rows, unless that would take a scan of a file. */
  Optional<PathCounts> known();

  /** Of one row group. If they are not stored intact, it is scanned, and the result is kept. */
  PathCounts of(RowIndex.Group group) throws IOException;

  /**
   * Whether any of some rows has a path. The answer is exact.
   *
   * @param checkpoint runs before each scan of a row group, and ends the search by throwing
   */
  boolean has(String path, RoaringBitmap rows, Runnable checkpoint) throws IOException;
}
