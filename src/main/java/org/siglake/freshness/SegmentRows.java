package org.siglake.freshness;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.index.HeapBatch;
import org.siglake.mapping.TimeRange;
import org.siglake.table.TableState;
import org.siglake.wal.Segment;

/** The rows of some segments, mapped for their table. */
record SegmentRows(
    TableState table, List<Segment> segments, MappedBatches batches, BufferMetrics metrics)
    implements BufferedRows {
  /** Fewer rows are read in the time that it takes to narrow them. */
  static final int FEW_ROWS = 1024;

  @Override
  public SegmentRows within(TimeRange times) {
    List<Segment> kept =
        segments.stream().filter(segment -> batches.times(table, segment).overlaps(times)).toList();
    metrics.excludedSegments.increment(segments.size() - kept.size());
    return new SegmentRows(table, kept, batches, metrics);
  }

  @Override
  public Split split() {
    if (maxRowCount() <= FEW_ROWS || !batches.canHold(maxRowCount(), bytes())) {
      return new Split(List.of(), this);
    }
    return new Split(
        ImmutableList.copyOf(new Walk()), new SegmentRows(table, List.of(), batches, metrics));
  }

  @Override
  public Iterable<IndexedRows> eachBatch() {
    return () -> new Walk();
  }

  @Override
  public long maxRowCount() {
    return segments.stream().mapToLong(Segment::rows).sum();
  }

  @Override
  public long bytes() {
    return segments.stream().mapToLong(Segment::plainBytes).sum();
  }

  /** Maps one batch after another. One whose documents were all rejected is passed over. */
  private final class Walk extends AbstractIterator<IndexedRows> {
    private int next;
    private long position;
    private TimeRange times = TimeRange.EMPTY;

    @Override
    protected @Nullable IndexedRows computeNext() {
      while (next < segments.size()) {
        Segment segment = segments.get(next);
        long start = Math.max(position, segment.start());
        MappedBatches.Batch batch = batches.get(table, segment, start);
        HeapBatch rows = batch.rows();
        position = batch.end();
        times = times.span(rows.times());
        if (position == segment.end()) {
          batches.learn(table, segment, times);
          times = TimeRange.EMPTY;
          next++;
          position = 0;
        }
        if (rows.rows() > 0) {
          return new IndexedRows(
              rows.rows(), rows.bytes(), rows.times(), batches.index(table, segment, start, batch));
        }
      }
      return endOfData();
    }
  }
}
