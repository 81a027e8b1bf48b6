package org.siglake.datafile.write;

import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.lucene.util.IntroSorter;

/** The rows of several batches in time order. It sorts references, and moves no value. */
public final class RowSorter {

  private final List<VectorSchemaRoot> batches;
  private final List<int[]> sizes;
  private final long[] times;
  private final long[] tiebreaks;

  private final long[] seqs;

  /** Rows that are not numbered keep the order of these. */
  private final long[] places;

  public RowSorter(List<VectorSchemaRoot> batches, List<String> sortColumns) {
    int size = batches.stream().mapToInt(VectorSchemaRoot::getRowCount).sum();
    this.batches = batches;
    this.sizes = batches.stream().map(RowSelection::sizes).toList();
    this.times = new long[size];
    this.tiebreaks = new long[size];
    this.seqs = new long[size];
    this.places = new long[size];
    int next = 0;
    for (int batch = 0; batch < batches.size(); batch++) {
      VectorSchemaRoot rows = batches.get(batch);
      int count = rows.getRowCount();
      System.arraycopy(RowSelection.longs(rows, sortColumns.get(0)), 0, times, next, count);
      System.arraycopy(
          RowSelection.longs(rows, sortColumns.get(sortColumns.size() - 1)),
          0,
          tiebreaks,
          next,
          count);
      System.arraycopy(RowSelection.seqs(rows), 0, seqs, next, count);
      for (int row = 0; row < count; row++) {
        places[next++] = RowSelection.place(batch, row);
      }
    }
    new Sorter().sort(0, size);
  }

  int size() {
    return places.length;
  }

  public RowSelection all() {
    return new RowSelection(batches, sizes, places);
  }

  int epochDay(int rank) {
    return ParquetWriter.epochDay(times[rank]);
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
    private long pivotSeq;
    private long pivotPlace;

    @Override
    protected void setPivot(int rank) {
      pivotTime = times[rank];
      pivotTiebreak = tiebreaks[rank];
      pivotSeq = seqs[rank];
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
      if (pivotSeq != seqs[rank]) {
        return Long.compare(pivotSeq, seqs[rank]);
      }
      return Long.compare(pivotPlace, places[rank]);
    }

    @Override
    protected void swap(int one, int other) {
      swap(times, one, other);
      swap(tiebreaks, one, other);
      swap(seqs, one, other);
      swap(places, one, other);
    }

    private static void swap(long[] values, int one, int other) {
      long value = values[one];
      values[one] = values[other];
      values[other] = value;
    }
  }
}
