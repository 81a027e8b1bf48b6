package org.siglake.freshness;

import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.BatchReader;
import org.siglake.mapping.TimeRange;

/** Rows that are in the WAL and not yet in the table. Thread-safe. */
public interface BufferedRows {
  /** The number of rows, or more if the mapping rejects some documents. Zero means none. */
  long maxRowCount();

  /** Less those that are known to lie outside a range of event times. */
  BufferedRows within(TimeRange times);

  /** The same rows in two parts, of which the first have been mapped and can be narrowed. */
  record Split(List<IndexedRows> indexed, BufferedRows rest) {}

  Split split();

  /** Maps one batch after another, however few or many the rows are. */
  Iterable<IndexedRows> eachBatch();

  /** The size of the rows in the WAL. */
  long bytes();

  /** Starts a new pass over some columns of the same rows, in no particular order. */
  default BatchReader read(List<NestedField> columns, BufferAllocator allocator) {
    Iterator<IndexedRows> batches = eachBatch().iterator();
    return () -> {
      if (!batches.hasNext()) {
        return null;
      }
      IndexedRows batch = batches.next();
      try (BatchReader whole =
          batch.index().read(columns, RoaringBitmap.bitmapOfRange(0, batch.rows()), allocator)) {
        return whole.next();
      }
    };
  }

  /** Rows that are mapped already, and too few to be worth narrowing. */
  record Mapped(List<IndexedRows> eachBatch) implements BufferedRows {
    @Override
    public long maxRowCount() {
      return eachBatch.stream().mapToLong(IndexedRows::rows).sum();
    }

    @Override
    public BufferedRows within(TimeRange times) {
      return this;
    }

    @Override
    public Split split() {
      return new Split(List.of(), this);
    }

    @Override
    public long bytes() {
      return eachBatch.stream().mapToLong(IndexedRows::bytes).sum();
    }
  }
}
