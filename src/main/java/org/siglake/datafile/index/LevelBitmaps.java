package org.siglake.datafile.index;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.parquet.io.api.Binary;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.accelerator.Cacheable;
import org.siglake.datafile.parquet.ColumnChunkReader;
import org.siglake.datafile.parquet.ColumnValues;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.RangeReader;

/** Which rows of a row group or of a batch have each level. Nobody changes the bitmaps. */
record LevelBitmaps(Map<String, RoaringBitmap> byLevel) implements Cacheable {
  @Override
  public int weight() {
    return 128 + byLevel.values().stream().mapToInt(rows -> 256 + rows.getSizeInBytes()).sum();
  }

  /** By their positions in the file. The column's pages take a few bits a row. */
  static LevelBitmaps read(Footer.RowGroup group, RangeReader ranges) throws IOException {
    ColumnChunkReader reader = new ColumnChunkReader(ranges, HiddenColumn.LEVEL.field(), group);
    Map<Binary, RoaringBitmap> rows = new HashMap<>();
    for (int row = 0; row < group.rows(); row++) {
      add(rows, requireNonNull(reader.seek(row)).readBytes(), group.firstRow() + row);
    }
    return of(rows);
  }

  static LevelBitmaps of(ColumnValues levels) {
    Map<Binary, RoaringBitmap> rows = new HashMap<>();
    for (int row = 0; row < levels.size(); row++) {
      int start = levels.start(row);
      add(rows, Binary.fromConstantByteArray(levels.bytes(), start, levels.end(row) - start), row);
    }
    return of(rows);
  }

  private static void add(Map<Binary, RoaringBitmap> rows, Binary level, int row) {
    RoaringBitmap known = rows.get(level);
    if (known == null) {
      // A copy, since the next page takes the place of this one.
      rows.put(Binary.fromConstantByteArray(level.getBytes()), RoaringBitmap.bitmapOf(row));
    } else {
      known.add(row);
    }
  }

  private static LevelBitmaps of(Map<Binary, RoaringBitmap> rows) {
    rows.values().forEach(RoaringBitmap::runOptimize);
    return new LevelBitmaps(
        rows.keySet().stream()
            .collect(Collectors.toUnmodifiableMap(Binary::toStringUsingUTF8, rows::get)));
  }
}
