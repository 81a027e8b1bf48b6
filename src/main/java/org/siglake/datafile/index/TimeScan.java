package org.siglake.datafile.index;

import java.io.IOException;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.parquet.ColumnChunkReader;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.PageStore;
import org.siglake.mapping.TimeRange;

/** Finds rows by time in a file that is not known to be sorted, as its directory is damaged. */
public final class TimeScan {
  private TimeScan() {}

  /** The positions of the rows whose time lies in a range. */
  public static RoaringBitmap within(StoredFile file, NestedField column, TimeRange range)
      throws IOException {
    RoaringBitmap found = new RoaringBitmap();
    PageStore page = PageStore.ofOnePage();
    return file.withRanges(
        ranges -> {
          for (Footer.RowGroup group : file.footer().rowGroups()) {
            ColumnChunkReader times = new ColumnChunkReader(ranges, column, group, page);
            for (int row = 0; row < group.rows(); row++) {
              long time = times.numberAt(row);
              if (range.minMicros() <= time && time <= range.maxMicros()) {
                found.add(group.firstRow() + row);
              }
            }
          }
          return found;
        });
  }
}
