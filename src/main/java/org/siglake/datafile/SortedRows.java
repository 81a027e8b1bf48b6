package org.siglake.datafile;

import java.time.Duration;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.lucene.util.IntroSorter;

/** The rows of several batches in time order. It sorts references, and moves no value. */
final class SortedRows {
  private static final long MICROS_PER_DAY = Duration.ofDays(1).toNanos() / 1000;

  private final List<VectorSchemaRoot> batches;
  private final long[] times;
  private final long[] tiebreaks;

  /**
   * The batch in the upper half, its row in the lower. Equal times keep this, their arrival order.
   */
  private final long[] places;

  SortedRows(List<VectorSchemaRoot> batches, List<String> sortColumns) {
    int size = batches.stream().mapToInt(VectorSchemaRoot::getRowCount).sum();
    this.batches = batches;
    this.times = new long[size];
    this.tiebreaks = new long[size];
    this.places = new long[size];
    int next = 0;
    for (int batch = 0; batch < batches.size(); batch++) {
      VectorSchemaRoot rows = batches.get(batch);
      ArrowBuf time = rows.getVector(sortColumns.get(0)).getDataBuffer();
      ArrowBuf tiebreak = rows.getVector(sortColumns.get(sortColumns.size() - 1)).getDataBuffer();
      for (int row = 0; row < rows.getRowCount(); row++) {
        times[next] = time.getLong((long) row * Long.BYTES);
        tiebreaks[next] = tiebreak.getLong((long) row * Long.BYTES);
        places[next++] = (long) batch << Integer.SIZE | row;
      }
    }
    new Sorter().sort(0, size);
  }

  int size() {
    return places.length;
  }

  /** One column of every batch, to be indexed by {@link #batch}. */
  FieldVector[] column(String name) {
    return batches.stream().map(batch -> batch.getVector(name)).toArray(FieldVector[]::new);
  }

  /** In bytes; 0 for a column whose values have a fixed size. */
  int longestValue(String column) {
    int longest = 0;
    for (FieldVector batch : column(column)) {
      if (batch instanceof BaseVariableWidthVector values) {
        for (int row = 0; row < values.getValueCount(); row++) {
          longest = Math.max(longest, values.getEndOffset(row) - values.getStartOffset(row));
        }
      }
    }
    return longest;
  }

  int batch(int rank) {
    return (int) (places[rank] >>> Integer.SIZE);
  }

  int row(int rank) {
    return (int) places[rank];
  }

  int epochDay(int rank) {
    return (int) Math.floorDiv(times[rank], MICROS_PER_DAY);
  }

  /** The rank just past the last row of the same day. */
  int endOfDay(int rank) {
    int day = epochDay(rank);
    int end = rank + 1;
    while (end < size() && epochDay(end) == day) {
      end++;
    }
    return end;
  }

  private final class Sorter extends IntroSorter {
    private long pivotTime;
    private long pivotTiebreak;
    private long pivotPlace;

    @Override
    protected void setPivot(int rank) {
      pivotTime = times[rank];
      pivotTiebreak = tiebreaks[rank];
      pivotPlace = places[rank];
    }

    @Override
    protected int comparePivot(int rank) {
      if (pivotTime != times[rank]) {
        return Long.compare(pivotTime, times[rank]);
      }
      if (pivotTiebreak != tiebreaks[rank]) {
        return Long.compare(pivotTiebreak, tiebreaks[rank]);
      }
      return Long.compare(pivotPlace, places[rank]);
    }

    @Override
    protected void swap(int one, int other) {
      swap(times, one, other);
      swap(tiebreaks, one, other);
      swap(places, one, other);
    }

    private static void swap(long[] values, int one, int other) {
      long value = values[one];
      values[one] = values[other];
      values[other] = value;
    }
  }
}
