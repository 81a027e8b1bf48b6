package org.siglake.datafile.write;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.LongStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.BatchReader;
import org.siglake.datafile.WriteOptions;

/** The rows of several sorted files in one order, a row group at a time. Not thread-safe. */
final class RowMerger implements Closeable {
  private final List<String> sortColumns;
  private final WriteOptions options;
  private final List<Cursor> cursors = new ArrayList<>();
  private final PriorityQueue<Cursor> queue = new PriorityQueue<>();

  /** The batches that the latest row group draws on, and those of them that no cursor is in. */
  private final List<VectorSchemaRoot> batches = new ArrayList<>();

  private final List<VectorSchemaRoot> spent = new ArrayList<>();

  RowMerger(List<String> sortColumns, WriteOptions options) {
    this.sortColumns = sortColumns;
    this.options = options;
  }

  /** Takes a reader over. Rows of equal times come in the order of their numbers. */
  void add(BatchReader reader) throws IOException {
    Cursor cursor = new Cursor(reader);
    cursors.add(cursor);
    if (cursor.advance()) {
      queue.add(cursor);
    }
  }

  /** Valid until the next call, and empty at the end. */
  RowSelection nextRowGroup() throws IOException {
    freeSpent();
    batches.clear();
    cursors.forEach(cursor -> cursor.batchNumber = -1);
    LongStream.Builder places = LongStream.builder();
    int rows = 0;
    long bytes = 0;
    while (!queue.isEmpty() && !options.fillsRowGroup(rows, bytes)) {
      Cursor first = queue.remove();
      Cursor second = queue.peek();
      boolean more;
      // Files seldom overlap much, so one usually gives a long run.
      do {
        places.add(first.place());
        rows++;
        bytes += first.sizes[first.row];
        more = first.advance();
      } while (more
          && !options.fillsRowGroup(rows, bytes)
          && (second == null || first.compareTo(second) < 0));
      if (more) {
        queue.add(first);
      }
    }
    return new RowSelection(batches, places.build().toArray());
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
