package org.siglake.freshness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.siglake.datafile.IndexedRows;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.TimeRange;
import org.siglake.table.TableState;
import org.siglake.wal.Segment;

/** The rows of some segments, mapped for their table. */
record SegmentRows(
    TableState table,
    List<Segment> segments,
    MappedBatches batches,
    SegmentIndexes indexes,
    BufferMetrics metrics)
    implements BufferedRows {

  @Override
  public SegmentRows within(TimeRange times) {
    List<Segment> kept =
        segments.stream().filter(segment -> batches.times(table, segment).overlaps(times)).toList();
    metrics.excludedSegments.increment(segments.size() - kept.size());
    return new SegmentRows(table, kept, batches, indexes, metrics);
  }

  @Override
  public Split split() {
    List<IndexedRows> indexed = new ArrayList<>();
    List<Segment> rest = new ArrayList<>();
    for (Segment segment : segments) {
      indexes.find(table, segment).ifPresentOrElse(indexed::addAll, () -> rest.add(segment));
    }
    return new Split(indexed, new SegmentRows(table, rest, batches, indexes, metrics));
  }

  @Override
  public long maxRowCount() {
    return segments.stream().mapToLong(Segment::rows).sum();
  }

  @Override
  public long bytes() {
    return segments.stream().mapToLong(segment -> segment.end() - segment.start()).sum();
  }

  @Override
  public ArrowReader read(List<String> columns, BufferAllocator allocator) {
    Schema all = ArrowBatches.schema(table.config().docMapping());
    return new Reader(new Schema(columns.stream().map(all::findField).toList()), allocator);
  }

  private final class Reader extends ArrowReader {
    private final Schema schema;
    private int next;
    private long position;
    private long bytesRead;
    private TimeRange times = TimeRange.EMPTY;

    Reader(Schema schema, BufferAllocator allocator) {
      super(allocator);
      this.schema = schema;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      prepareLoadNextBatch();
      VectorSchemaRoot target = getVectorSchemaRoot();
      // A batch whose documents were all rejected is empty, and some readers take that for the end.
      while (target.getRowCount() == 0 && next < segments.size()) {
        Segment segment = segments.get(next);
        position = Math.max(position, segment.start());
        MappedBatches.Batch batch = batches.get(table, segment, position, allocator);
        ArrowBatches.decode(batch.arrow(), allocator, rows -> transfer(rows, target));
        bytesRead += batch.end() - position;
        position = batch.end();
        times = times.span(batch.times());
        if (position == segment.end()) {
          batches.learn(table, segment, times);
          times = TimeRange.EMPTY;
          next++;
          position = 0;
        }
      }
      return target.getRowCount() > 0;
    }

    private static void transfer(VectorSchemaRoot rows, VectorSchemaRoot target) {
      for (FieldVector column : target.getFieldVectors()) {
        rows.getVector(column.getName()).makeTransferPair(column).transfer();
      }
      target.setRowCount(rows.getRowCount());
    }

    @Override
    public long bytesRead() {
      return bytesRead;
    }

    @Override
    protected void closeReadSource() {}

    @Override
    protected Schema readSchema() {
      return schema;
    }
  }
}
