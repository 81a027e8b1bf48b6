package org.siglake.freshness;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.EncodedRows;
import org.siglake.mapping.MappedRows;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.RowMapper;
import org.siglake.mapping.TimeRange;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import org.siglake.table.ConfigVersion;
import org.siglake.table.TableState;
import org.siglake.wal.Lane;
import org.siglake.wal.Salvage;
import org.siglake.wal.Segment;
import org.siglake.wal.SegmentId;
import org.siglake.wal.SegmentReader;
import org.siglake.wal.UnreadableSegmentException;
import org.siglake.wal.Wal;

/**
 * Maps WAL rows for queries, and remembers the result. It keeps batches as bytes on the heap, so
 * that nobody has to count who is still reading one. Thread-safe.
 */
final class MappedBatches {
  private static final int ENTRY_BYTES = 512;
  private static final int BOUNDED_SEGMENTS = 16_384;

  private final Wal wal;
  private final MappingSettings mapping;
  private final Cache<Key, Batch> cache;
  private final Cache<Key, Bounds> bounds =
      Caffeine.newBuilder().maximumSize(BOUNDED_SEGMENTS).build();

  /** What was read around damage must not serve a query that has no warning of it. */
  private record Key(
      Lane lane, SegmentId segment, long start, @Nullable Salvage salvage, ConfigVersion config) {}

  /** The mapped rows of the frames up to a position, as an Arrow IPC stream. */
  @SuppressWarnings("ArrayRecordComponent")
  record Batch(byte[] arrow, long end, TimeRange times) {}

  /** The event times of the rows up to a position. */
  private record Bounds(long end, TimeRange times) {}

  MappedBatches(Wal wal, MappingSettings mapping, long maxBytes) {
    this.mapping = mapping;
    this.wal = wal;
    this.cache =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .weigher((Key key, Batch batch) -> ENTRY_BYTES + batch.arrow().length)
            .expireAfterAccess(Duration.ofMinutes(1))
            .build();
  }

  /**
   * A range that holds a segment's event times. For documents, only their mapping can narrow it.
   */
  TimeRange times(TableState table, Segment segment) {
    Bounds known = bounds.getIfPresent(key(table, segment, segment.start()));
    return known != null && known.end() >= segment.end()
        ? known.times()
        : segment.summary().times();
  }

  /** Remembers the times of a segment that has been mapped to its end, for longer than its rows. */
  void learn(TableState table, Segment segment, TimeRange times) {
    bounds.put(key(table, segment, segment.start()), new Bounds(segment.end(), times));
  }

  /** The batch that starts at a frame of a segment. */
  Batch get(TableState table, Segment segment, long start, BufferAllocator allocator)
      throws IOException {
    Key key = key(table, segment, start);
    Batch cached = cache.getIfPresent(key);
    // A later query may have mapped more of an active segment than this one has pinned.
    if (cached != null && cached.end() <= segment.end()) {
      return cached;
    }
    try (SegmentReader reader = wal.open(segment)) {
      reader.seek(start);
      List<EncodedRows> frames = reader.nextBatch(segment.end());
      try (MappedRows rows =
          new RowMapper(table.config().docMapping(), mapping).map(frames, allocator)) {
        Batch batch =
            new Batch(
                ArrowBatches.encode(rows.columns()),
                reader.position(),
                timesOf(table, rows.columns()));
        cache.asMap().putIfAbsent(key, batch);
        return batch;
      }
    } catch (UnreadableSegmentException e) {
      throw new SiglakeException(
          ErrorCode.UNAVAILABLE,
          e.getMessage() + " Run the query again, for the rows that are left and a warning.",
          e);
    }
  }

  private static Key key(TableState table, Segment segment, long start) {
    return new Key(segment.lane(), segment.id(), start, segment.salvage(), table.configVersion());
  }

  private static TimeRange timesOf(TableState table, VectorSchemaRoot rows) {
    TimeStampVector column =
        (TimeStampVector) rows.getVector(table.config().docMapping().timestampField());
    LongSummaryStatistics times =
        IntStream.range(0, rows.getRowCount()).mapToLong(column::get).summaryStatistics();
    return new TimeRange(times.getMin(), times.getMax());
  }
}
