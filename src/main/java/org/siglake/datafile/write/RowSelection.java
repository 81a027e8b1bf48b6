package org.siglake.datafile.write;

import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.parquet.ColumnValues;

/**
 * Some rows of several batches, in the order in which they are to be written.
 *
 * @param places of each row, as {@link #place} makes them
 */
@SuppressWarnings("ArrayRecordComponent")
public record RowSelection(List<VectorSchemaRoot> batches, long[] places) {
  static long place(int batch, int row) {
    return (long) batch << Integer.SIZE | row;
  }

  static int batch(long place) {
    return (int) (place >>> Integer.SIZE);
  }

  static int row(long place) {
    return (int) place;
  }

  /** The size of each row's values. */
  static int[] sizes(VectorSchemaRoot batch) {
    int[] sizes = new int[batch.getRowCount()];
    Arrays.fill(sizes, Long.BYTES * batch.getFieldVectors().size());
    for (FieldVector column : batch.getFieldVectors()) {
      if (column instanceof BaseVariableWidthVector values) {
        for (int row = 0; row < sizes.length; row++) {
          sizes[row] += values.getEndOffset(row) - values.getStartOffset(row);
        }
      }
    }
    return sizes;
  }

  /** A column of times or longs. A null is 0. */
  static long[] longs(VectorSchemaRoot batch, String column) {
    long[] values = new long[batch.getRowCount()];
    ArrowBuf data = batch.getVector(column).getDataBuffer();
    Arrays.setAll(values, row -> data.getLong((long) row * Long.BYTES));
    return values;
  }

  /** All 0 for rows that are not numbered. */
  static long[] seqs(VectorSchemaRoot batch) {
    return HiddenColumn.SEQ.isIn(batch)
        ? longs(batch, HiddenColumn.SEQ.field().name())
        : new long[batch.getRowCount()];
  }

  /** Replaces the target's values with those of its column. */
  public ColumnValues gather(NestedField column, ColumnValues target) {
    FieldVector[] sources =
        batches.stream().map(batch -> batch.getVector(column.name())).toArray(FieldVector[]::new);
    target.reset(column, places.length);
    if (target.holdsBytes()) {
      // At once, since the collector makes room for large arrays by growing the heap.
      target.reserve(valueBytes(sources));
    }
    for (long place : places) {
      target.add(sources[batch(place)], row(place));
    }
    return target;
  }

  private int valueBytes(FieldVector[] sources) {
    int bytes = 0;
    for (long place : places) {
      BaseVariableWidthVector values = (BaseVariableWidthVector) sources[batch(place)];
      bytes += values.getEndOffset(row(place)) - values.getStartOffset(row(place));
    }
    return bytes;
  }

  int size() {
    return places.length;
  }
}
