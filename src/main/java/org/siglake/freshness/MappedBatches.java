package org.siglake.freshness;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.index.HeapBatch;
import org.siglake.datafile.index.HeapIndex;
import org.siglake.datafile.index.RowIndex;
import org.siglake.errors.ErrorCode;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.TimeRange;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.mapping.mapper.MappedRows.Misfits;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.MemoryBudget.HeapShare;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.ConfigVersion;
import org.siglake.table.MappedAlready;
import org.siglake.table.TableState;
import org.siglake.table.WalRows;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.SegmentReader;
import org.siglake.wal.UnreadableSegmentException;
import org.siglake.wal.Wal;
import org.siglake.wal.format.Salvage;
import org.siglake.wal.format.SegmentId;
import org.springframework.util.unit.DataSize;

/** Maps WAL rows for queries, and remembers the result. Thread-safe. */
@RoleComponent(Roles.QUERY)
final class MappedBatches implements MappedAlready {
  private static final int BOUNDED_SEGMENTS = 16_384;
  private static final int IDLE_MAPPERS = 2;
  private static final long LARGE_BATCH_BYTES = DataSize.ofMegabytes(3).toBytes();

  /** What a mapped row takes besides its values. */
  private static final int BYTES_PER_ROW = 100;

  private static final int MAX_USES = 4096;
  private static final Duration MEMORY = Duration.ofMinutes(1);

  private final Wal wal;
  private final MappingSettings mapping;
  private final BufferAllocator allocator;
  private final long maxBytes;
  private final Cache<Key, Batch> cache;
  private final Cache<Key, Bounds> bounds =
      Caffeine.newBuilder()
          .maximumSize(BOUNDED_SEGMENTS)
          .expireAfterAccess(MEMORY.multipliedBy(10))
          .executor(Runnable::run)
          .build();
  private final Cache<LaneUse, Boolean> asked =
      Caffeine.newBuilder()
          .maximumSize(MAX_USES)
          .expireAfterWrite(MEMORY)
          .executor(Runnable::run)
          .build();

  /** The mappers that nobody is using. They know the streams of their latest rows. */
  private final Cache<MapperKey, WalRows> mappers =
      Caffeine.newBuilder()
          .maximumSize(IDLE_MAPPERS)
          .expireAfterWrite(MEMORY)
          .scheduler(Scheduler.systemScheduler())
          .executor(Runnable::run)
          .build();

  private record MapperKey(Lane lane, ConfigVersion config) {}

  /** What was read around damage must not serve a query that has no warning of it. */
  private record Key(
      Lane lane,
      SegmentId segment,
      long start,
      @Nullable Salvage salvage,
      Map<Long, BitSet> repeats,
      ConfigVersion config,
      int schemaId) {}

  /**
   * The mapped rows of the frames up to a position.
   *
   * @param misfits null if some documents were rejected
   */
  record Batch(HeapBatch rows, long end, @Nullable Misfits misfits) {}

  /** The event times of the rows up to a position. */
  private record Bounds(long end, TimeRange times) {}

  private record LaneUse(Lane lane, HeapBatch.Use use) {}

  MappedBatches(Wal wal, MappingSettings mapping, BufferAllocator allocator, MemoryBudget memory) {
    this.wal = wal;
    this.mapping = mapping;
    this.allocator = allocator;
    this.maxBytes = memory.bytesFor(HeapShare.BUFFER_CACHE);
    this.cache =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .weigher((Key key, Batch batch) -> batch.rows().weight())
            .expireAfterAccess(MEMORY)
            // Or an idle server would keep rows that have been erased since.
            .scheduler(Scheduler.systemScheduler())
            .executor(Runnable::run)
            .build();
  }

  /** Whether so many rows and plain bytes are likely to stay in memory together, once mapped. */
  boolean canHold(long rows, long bytes) {
    return bytes + BYTES_PER_ROW * rows <= maxBytes;
  }

  /** A full cache turns new batches away, as it favours those that have been read more often. */
  boolean isFillingUp() {
    return 2 * cache.policy().eviction().orElseThrow().weightedSize().orElseThrow() > maxBytes;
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
  Batch get(TableState table, Segment segment, long start) {
    Batch batch =
        cache.get(key(table, segment, start), absent -> map(table, segment, start, segment.end()));
    // A later query may have mapped more of an active segment than this one has pinned.
    return batch.end() <= segment.end() ? batch : map(table, segment, start, segment.end());
  }

  @Override
  public Optional<MappedAlready.Batch> find(
      TableState table, Segment segment, long start, BufferAllocator target) {
    Batch batch = cache.getIfPresent(key(table, segment, start));
    if (batch == null || batch.misfits() == null || batch.end() > segment.end()) {
      return Optional.empty();
    }
    MappedRows rows = new MappedRows(batch.rows().toArrow(target), List.of(), batch.misfits());
    return Optional.of(new MappedAlready.Batch(rows, batch.end()));
  }

  /** It does not hold on to the rows, but maps them again if they have had to make room. */
  RowIndex index(TableState table, Segment segment, long start, Batch batch) {
    long end = batch.end();
    WeakReference<HeapBatch> known = new WeakReference<>(batch.rows());
    Supplier<HeapBatch> again =
        () -> {
          Batch cached =
              cache.get(key(table, segment, start), absent -> map(table, segment, start, end));
          return (cached.end() == end ? cached : map(table, segment, start, end)).rows();
        };
    Supplier<HeapBatch> rows = () -> Objects.requireNonNullElseGet(known.get(), again);
    return new HeapIndex(
        table.config().docMapping(),
        rows,
        use -> asked.put(new LaneUse(segment.lane(), use), true));
  }

  /** What queries have lately needed of whole batches of a lane. */
  List<HeapBatch.Use> askedOf(Lane lane) {
    return asked.asMap().keySet().stream()
        .filter(use -> use.lane().equals(lane))
        .map(LaneUse::use)
        .toList();
  }

  /**
   * Frees the batches that a table has by now, whose memory the collector would else copy again and
   * again.
   */
  void forgetCommitted(TableState table) {
    cache
        .asMap()
        .keySet()
        .removeIf(
            key -> key.lane().equals(table.lane()) && table.frontier().hasPassed(key.segment()));
  }

  private Batch map(TableState table, Segment segment, long start, long end) {
    try (SegmentReader reader = wal.open(segment)) {
      reader.seek(start);
      MapperKey key = new MapperKey(segment.lane(), table.configVersion());
      WalRows mapper =
          Objects.requireNonNullElseGet(
              mappers.asMap().remove(key), () -> new WalRows(table, mapping));
      try (MappedRows rows = mapper.next(reader, end, allocator)) {
        HeapBatch batch = new HeapBatch(table.fileLayout(), rows.columns());
        // One that has met an outsized row would hold on to buffers of that size.
        if (batch.bytes() < LARGE_BATCH_BYTES) {
          mappers.put(key, mapper);
        }
        return new Batch(
            batch, reader.position(), rows.rejections().isEmpty() ? rows.misfits() : null);
      }
    } catch (UnreadableSegmentException e) {
      throw ErrorCode.INCOMPLETE.error(
          e, e.getMessage() + " Run the query again, for the rows that are left and a warning.");
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the WAL of " + segment.lane().index(), e);
    }
  }

  private static Key key(TableState table, Segment segment, long start) {
    return new Key(
        segment.lane(),
        segment.id(),
        start,
        segment.salvage(),
        segment.repeats(),
        table.configVersion(),
        table.schema().schemaId());
  }
}
