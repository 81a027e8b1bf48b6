package org.siglake.sql.duckdb;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.BatchReader;
import org.siglake.freshness.BufferedRows;
import org.siglake.sql.plan.scan.FileRead;

/**
 * Rows that Siglake itself hands to DuckDB.
 *
 * @param parts DuckDB's threads may read several at once
 * @param buffered whether the rows come from the WAL
 */
record RowSource(List<NestedField> columns, long rows, List<Part> parts, boolean buffered) {
  /** Enough to be worth opening a file for, and few enough to keep every thread busy to the end. */
  private static final int PART_SPAN = 4 * 65_536;

  interface Part {
    BatchReader open(List<NestedField> wanted, BufferAllocator allocator);
  }

  static RowSource ofBuffer(List<NestedField> columns, BufferedRows buffer) {
    return new RowSource(columns, buffer.maxRowCount(), List.of(buffer::read), true);
  }

  static RowSource ofPicked(List<NestedField> columns, List<FileRead.Part.Picked> files) {
    List<Part> parts = new ArrayList<>();
    long rows = 0;
    for (FileRead.Part.Picked file : files) {
      rows += file.rows().getLongCardinality();
      for (long from = 0; from <= file.rows().last(); from += PART_SPAN) {
        RoaringBitmap some = file.rows().selectRange(from, from + PART_SPAN);
        if (!some.isEmpty()) {
          parts.add((wanted, allocator) -> file.index().read(wanted, some, allocator));
        }
      }
    }
    return new RowSource(columns, rows, parts, false);
  }
}
