package org.siglake.sql.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.DataFileReader;
import org.siglake.freshness.BufferedRows;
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

  interface Part {
    Batches open(List<NestedField> wanted, BufferAllocator allocator);
  }

  /** One pass over a part. */
  interface Batches extends Closeable {
    /**
     * A batch with the columns that were wanted, by name and valid until the next call, or null at
     * the end.
     */
    @Nullable VectorSchemaRoot next() throws IOException;

    default long bytesRead() {
      return 0;
    }
  }

  static RowSource ofBuffer(List<NestedField> columns, BufferedRows buffer) {
    Part part =
        (wanted, allocator) ->
            new BufferBatches(
                buffer.read(wanted.stream().map(NestedField::name).toList(), allocator));
    return new RowSource(columns, buffer.maxRowCount(), List.of(part), true);
  }

  static RowSource ofPicked(List<NestedField> columns, List<FileRead.Part.Picked> files) {
    List<Part> parts = new ArrayList<>();
    long rows = 0;
    for (FileRead.Part.Picked file : files) {
      rows += file.rows().getLongCardinality();
      for (long from = 0; from <= file.rows().last(); from += PART_SPAN) {
        RoaringBitmap some = file.rows().selectRange(from, from + PART_SPAN);
        if (!some.isEmpty()) {
          parts.add(
              (wanted, allocator) -> new FileBatches(file.stored().read(wanted, some, allocator)));
        }
      }
    }
    return new RowSource(columns, rows, parts, false);
  }

  static RowSource ofSummary(List<Summary.Entry> entries) {
    Part part = (wanted, allocator) -> new SummaryBatch(entries, allocator);
    return new RowSource(
        List.of(SUMMARY_TIME, SUMMARY_KEY, SUMMARY_WEIGHT), entries.size(), List.of(part), false);
  }

  private record BufferBatches(ArrowReader reader) implements Batches {
    @Override
    public @Nullable VectorSchemaRoot next() throws IOException {
      return reader.loadNextBatch() ? reader.getVectorSchemaRoot() : null;
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }

  private static final class FileBatches implements Batches {
    private final DataFileReader reader;
    private @Nullable VectorSchemaRoot batch;

    FileBatches(DataFileReader reader) {
      this.reader = reader;
    }

    @Override
    public @Nullable VectorSchemaRoot next() throws IOException {
      free();
      batch = reader.next();
      return batch;
    }

    @Override
    public long bytesRead() {
      return reader.bytesRead();
    }

    @Override
    public void close() throws IOException {
      free();
      reader.close();
    }

    private void free() {
      if (batch != null) {
        batch.close();
        batch = null;
      }
    }
  }

  private static final class SummaryBatch implements Batches {
    private final Iterator<Summary.Entry> entries;
    private final int size;
    private final TimeStampMicroVector times;
    private final VarCharVector keys;
    private final BigIntVector weights;
    private final VectorSchemaRoot batch;

    SummaryBatch(List<Summary.Entry> entries, BufferAllocator allocator) {
      this.entries = entries.iterator();
      this.size = entries.size();
      this.times = new TimeStampMicroVector(SUMMARY_TIME.name(), allocator);
      this.keys = new VarCharVector(SUMMARY_KEY.name(), allocator);
      this.weights = new BigIntVector(SUMMARY_WEIGHT.name(), allocator);
      this.batch = VectorSchemaRoot.of(times, keys, weights);
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
      if (!entries.hasNext()) {
        return null;
      }
      batch.getFieldVectors().forEach(column -> column.setInitialCapacity(size));
      batch.allocateNew();
      for (int row = 0; row < size; row++) {
        Summary.Entry entry = entries.next();
        times.setSafe(row, entry.micros());
        weights.setSafe(row, entry.weight());
        if (entry.key() != null) {
          keys.setSafe(row, entry.key().getBytes(UTF_8));
        }
      }
      batch.setRowCount(size);
      return batch;
    }

    @Override
    public void close() {
      batch.close();
    }
  }
}
