package org.siglake.datafile.index;

import java.io.IOException;
import java.util.Arrays;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.parquet.Footer;
import org.siglake.model.Sorted;

/**
 * Turns times into positions in a file and back. The file is in time order, so each answer takes
 * one page at most. Thread-safe.
 */
record SortedTimeIndex(StoredFile file, StoredNumericColumn times) implements RowIndex.Times {

  @Override
  public int rowsBefore(long micros) throws IOException {
    for (Footer.RowGroup group : file.footer().rowGroups()) {
      Footer.Bounds bounds = times.bounds(group);
      if (bounds.min() >= micros) {
        return group.firstRow();
      }
      if (bounds.max() >= micros) {
        StoredNumericColumn.Pages pages = times.pages(group);
        int page = countBelow(pages.mins(), micros) - 1;
        return group.firstRow()
            + pages.firstRows()[page]
            + countBelow(times.page(group, pages, page), micros);
      }
    }
    return file.rows();
  }

  @Override
  public long timeOf(int row) throws IOException {
    Footer.RowGroup group = file.footer().rowGroupOf(row);
    if (row == group.firstRow() || row == group.endRow() - 1) {
      return row == group.firstRow() ? times.bounds(group).min() : times.bounds(group).max();
    }
    StoredNumericColumn.Pages pages = times.pages(group);
    int found = Arrays.binarySearch(pages.firstRows(), row - group.firstRow());
    int page = found >= 0 ? found : -found - 2;
    return times.page(group, pages, page)[row - group.firstRow() - pages.firstRows()[page]];
  }

  private static int countBelow(long[] sorted, long limit) {
    return Sorted.countBelow(row -> sorted[row], sorted.length, limit);
  }
}
