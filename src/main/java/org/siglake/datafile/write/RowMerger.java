package org.siglake.datafile.write;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.commons.io.function.IOSupplier;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.BatchReader;
import org.siglake.datafile.WriteOptions;

/** The rows of several sorted files in one order, some at a time. Not thread-safe. */
final class RowMerger implements Closeable {
  private final List<String> sortColumns;
  private final WriteOptions options;
  private final Set<Cursor> cursors = new HashSet<>();
  private final PriorityQueue<Cursor> queue = new PriorityQueue<>();
  private final PriorityQueue<Source> unopened =
      new PriorityQueue<>(Comparator.comparingLong(Source::firstMicros));

  /** The batches that the latest rows draw on, and those of them that no cursor is in. */
  private final List<VectorSchemaRoot> batches = new ArrayList<>();

  private final List<int[]> batchSizes = new ArrayList<>();
  private final List<VectorSchemaRoot> spent = new ArrayList<>();

  /** A file is opened only when the merge has come to a time that none of its rows is before. */
  record Source(long firstMicros, IOSupplier<BatchReader> opener) {}

  /** Rows of equal times come in the order of their numbers. */
  RowMerger(List<String> sortColumns, WriteOptions options, List<Source> sources) {
    this.sortColumns = sortColumns;
    this.options = options;
    unopened.addAll(sources);
  }

  /** Valid until the next call, and empty at the end. */
  RowSelection next() throws IOException {
    freeSpent();
    batches.clear();
    batchSizes.clear();
    cursors.forEach(cursor -> cursor.batchNumber = -1);
    LongStream.Builder places = LongStream.builder();
    int rows = 0;
    long bytes = 0;
    while (!options.fillsSlice(rows, bytes) && openDue()) {
      Cursor first = queue.remove();
      Cursor second = queue.peek();
      long due = unopened.isEmpty() ? Long.MAX_VALUE : unopened.element().firstMicros();
      boolean more;
      // Files seldom overlap much, so one usually gives a long run.
      do {
        places.add(first.place());
        rows++;
        bytes += first.sizes[first.row];
        more = first.advance();
      } while (more
          && !options.fillsSlice(rows, bytes)
          && first.times[first.row] < due
          && (second == null || first.compareTo(second) < 0));
      if (more) {
        queue.add(first);
      }
    }
    return new RowSelection(batches, batchSizes, places.build().toArray());
  }

  /** Returns whether any row is left. */
  private boolean openDue() throws IOException {
    while (!unopened.isEmpty()
        && (queue.isEmpty()
            || unopened.element().firstMicros() <= queue.element().times[queue.element().row])) {
      Cursor cursor = new Cursor(unopened.remove().opener().get());
      cursors.add(cursor);
      if (cursor.advance()) {
        queue.add(cursor);
      }
    }
    return !queue.isEmpty();
  }

  private void freeSpent() {
    spent.forEach(VectorSchemaRoot::close);
    spent.clear();
  }

  @Override
  public void close() throws IOException {
    cursors.forEach(Cursor::leaveBatch);
    freeSpent();
    IOUtils.close(cursors.stream().map(cursor -> cursor.reader).toList());
  }

  private final class Cursor implements Comparable<Cursor> {
    final BatchReader reader;
    @Nullable VectorSchemaRoot batch;
    int batchNumber = -1;
    int[] sizes = new int[0];
    long[] times = new long[0];
    long[] tiebreaks = new long[0];
    long[] seqs = new long[0];
    int row;

    Cursor(BatchReader reader) {
      this.reader = reader;
    }

    long place() {
      if (batchNumber < 0) {
        batchNumber = batches.size();
        batches.add(requireNonNull(batch));
        batchSizes.add(sizes);
      }
      return RowSelection.place(batchNumber, row);
    }

    /** Returns false at the end of the file. */
    boolean advance() throws IOException {
      if (++row < sizes.length) {
        return true;
      }
      leaveBatch();
      batch = reader.next();
      if (batch == null) {
        cursors.remove(this);
        reader.close();
        return false;
      }
      row = 0;
      sizes = RowSelection.sizes(batch);
      times = RowSelection.longs(batch, sortColumns.get(0));
      tiebreaks = RowSelection.longs(batch, sortColumns.get(sortColumns.size() - 1));
      seqs = RowSelection.seqs(batch);
      return true;
    }

    void leaveBatch() {
      if (batch != null) {
        spent.add(batch);
      }
      batch = null;
      batchNumber = -1;
    }

    @Override
    public int compareTo(Cursor other) {
      int order = Long.compare(times[row], other.times[other.row]);
      if (order == 0) {
        order = Long.compare(tiebreaks[row], other.tiebreaks[other.row]);
      }
      return order == 0 ? Long.compare(seqs[row], other.seqs[other.row]) : order;
    }
  }
}
