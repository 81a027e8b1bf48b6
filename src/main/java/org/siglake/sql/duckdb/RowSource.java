package org.siglake.sql.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.DataFileReader;
import org.siglake.datafile.RowBatches;
import org.siglake.freshness.BufferedRows;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.EncodedRows;
import org.siglake.sql.plan.FileRead;
import org.siglake.sql.plan.Summary;

/**
 * Rows that Siglake itself hands to DuckDB.
 *
 * @param parts DuckDB's threads may read several at once
 * @param buffered whether the rows come from the WAL
 */
record RowSource(List<NestedField> columns, long rows, List<Part> parts, boolean buffered) {
  /** Enough to be worth opening a file for, and few enough to keep every thread busy to the end. */
  private static final int PART_SPAN = 4 * 65_536;

  static final NestedField SUMMARY_TIME =
      NestedField.required(1, "time", Types.TimestampType.withZone());
  static final NestedField SUMMARY_KEY = NestedField.optional(2, "key", Types.StringType.get());
  static final NestedField SUMMARY_WEIGHT = NestedField.required(3, "weight", Types.LongType.get());

  private static final List<NestedField> SUMMARY_COLUMNS =
      List.of(SUMMARY_TIME, SUMMARY_KEY, SUMMARY_WEIGHT);

  interface Part {
    RowBatches open(List<NestedField> wanted, BufferAllocator allocator);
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

  static RowSource ofSummary(List<Summary.Entry> entries) {
    Part part =
        (wanted, allocator) -> {
          Iterator<List<Summary.Entry>> batches =
              Lists.partition(entries, EncodedRows.BATCH_ROWS).iterator();
          return () -> batches.hasNext() ? summaryBatch(batches.next(), allocator) : null;
        };
    return new RowSource(SUMMARY_COLUMNS, entries.size(), List.of(part), false);
  }

  private static VectorSchemaRoot summaryBatch(
      List<Summary.Entry> entries, BufferAllocator allocator) {
    VectorSchemaRoot batch =
        ArrowBatches.allocate(
            DataFileReader.arrowSchema(SUMMARY_COLUMNS), entries.size(), allocator);
    try {
      for (int row = 0; row < entries.size(); row++) {
        Summary.Entry entry = entries.get(row);
        ((TimeStampVector) batch.getVector(0)).setSafe(row, entry.micros());
        if (entry.key() != null) {
          ((VarCharVector) batch.getVector(1)).setSafe(row, entry.key().getBytes(UTF_8));
        }
        ((BigIntVector) batch.getVector(2)).setSafe(row, entry.weight());
      }
      batch.setRowCount(entries.size());
      return batch;
    } catch (RuntimeException | OutOfMemoryError e) {
      batch.close();
      throw e;
    }
  }
}
