package org.siglake.datafile.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.accelerator.Cacheable;
import org.siglake.datafile.accelerator.GroupCounts;
import org.siglake.datafile.column.ColumnDictionary;
import org.siglake.datafile.column.ColumnSlice;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.parquet.ColumnChunkReader;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.RangeReader;

/**
 * Which rows of a row group or of a batch have each value of a column that has few, by its text.
 * Nobody changes the bitmaps.
 */
record ValueBitmaps(Map<String, RoaringBitmap> byValue) implements Cacheable {
  @Override
  public int weight() {
    return 128 + byValue.values().stream().mapToInt(rows -> 256 + rows.getSizeInBytes()).sum();
  }

  /** The rows that have any of some values. */
  static RoaringBitmap union(Map<String, RoaringBitmap> byValue, Set<String> values) {
    return RoaringBitmap.or(values.stream().map(byValue::get).filter(Objects::nonNull).iterator());
  }

  /** By their positions in the file. The column's pages take a few bits a row. */
  static ValueBitmaps read(NestedField column, Footer.RowGroup group, RangeReader ranges)
      throws IOException {
    ColumnChunkReader reader = new ColumnChunkReader(ranges, column, group);
    TypeID type = column.type().typeId();
    Map<String, RoaringBitmap> all = new HashMap<>();
    @Nullable RoaringBitmap[] byEntry =
        new RoaringBitmap[Math.min(group.rows(), GroupCounts.MAX_VALUES)];
    for (int row = 0; row < group.rows(); row++) {
      if (reader.seek(row)) {
        RoaringBitmap rows = reader.entry() < 0 ? null : byEntry[reader.entry()];
        if (rows == null) {
          String text =
              type == TypeID.STRING
                  ? new String(reader.bytes(), reader.start(), reader.end() - reader.start(), UTF_8)
                  : GroupCounts.asText(reader.number(), type);
          rows = all.computeIfAbsent(text, absent -> new RoaringBitmap());
          if (reader.entry() >= 0) {
            byEntry[reader.entry()] = rows;
          }
        }
        rows.add(group.firstRow() + row);
      }
    }
    return compact(all);
  }

  /** Nothing unless the values are few enough to be counted. */
  static Optional<ValueBitmaps> of(ColumnValues values) {
    ColumnDictionary distinct = new ColumnDictionary(values.column());
    char[] codes = distinct.add(ColumnSlice.of(values)).orElse(null);
    if (codes == null || !GroupCounts.fit(distinct)) {
      return Optional.empty();
    }
    Map<String, RoaringBitmap> all = new HashMap<>();
    RoaringBitmap[] byCode = new RoaringBitmap[distinct.entries().size() + 1];
    Arrays.setAll(byCode, code -> new RoaringBitmap());
    for (int row = 0; row < codes.length; row++) {
      byCode[codes[row]].add(row);
    }
    for (int code = 1; code < byCode.length; code++) {
      all.put(GroupCounts.asText(distinct.entries(), code - 1), byCode[code]);
    }
    return Optional.of(new ValueBitmaps(Collections.unmodifiableMap(all)));
  }

  private static ValueBitmaps compact(Map<String, RoaringBitmap> all) {
    for (RoaringBitmap rows : all.values()) {
      rows.runOptimize();
      rows.trim();
    }
    return new ValueBitmaps(Collections.unmodifiableMap(all));
  }
}
