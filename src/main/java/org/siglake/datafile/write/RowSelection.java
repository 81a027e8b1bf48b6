package org.siglake.datafile.write;

import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.column.ArrowColumn;
import org.siglake.datafile.column.ColumnValues;

/**
 * Some rows of several batches, in the order in which they are to be written.
 *
 * @param sizes for each batch, as {@link #sizes(VectorSchemaRoot)} gives them
 * @param places of each row, as {@link #place} makes them
 */
@SuppressWarnings("ArrayRecordComponent")
public record RowSelection(List<VectorSchemaRoot> batches, List<int[]> sizes, long[] places) {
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

  /** Adds the values of the target's column to it. */
  public ColumnValues appendTo(ColumnValues target) {
    ArrowColumn[] sources = new ArrowColumn[batches.size()];
    int bytes = 0;
    for (long place : places) {
      if (sources[batch(place)] == null) {
        sources[batch(place)] =
            ArrowColumn.of(batches.get(batch(place)).getVector(target.column().name()));
      }
      bytes += target.holdsBytes() ? sources[batch(place)].length(row(place)) : 0;
    }
    // At once, since the collector makes room for large arrays by growing the heap.
    target.reserve(places.length, bytes);
    for (long place : places) {
      target.add(sources[batch(place)], row(place));
    }
    return target;
  }

  /** The size of the values of the row at a rank. */
  int bytes(int rank) {
    return sizes.get(batch(places[rank]))[row(places[rank])];
  }

  RowSelection range(int from, int to) {
    return with(Arrays.copyOfRange(places, from, to));
  }

  RowSelection with(long[] others) {
    return new RowSelection(batches, sizes, others);
  }

  int size() {
    return places.length;
  }
}
