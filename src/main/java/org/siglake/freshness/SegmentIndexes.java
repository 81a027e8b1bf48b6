package org.siglake.freshness;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.IndexedRows;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.RowMapper;
import org.siglake.platform.Background;
import org.siglake.platform.MemoryBudget;
import org.siglake.table.ConfigVersion;
import org.siglake.table.TableFiles;
import org.siglake.table.TableState;
import org.siglake.wal.Lane;
import org.siglake.wal.Salvage;
import org.siglake.wal.Segment;
import org.siglake.wal.SegmentId;
import org.siglake.wal.SegmentReader;
import org.siglake.wal.Wal;
import org.springframework.util.unit.DataSize;

/**
 * Gives accelerators to the sealed segments of lanes that are being queried, in the background, so
 * that a query during heavy ingest need not read every uncommitted row. Thread-safe.
 */
final class SegmentIndexes implements AutoCloseable {
  /** Fewer rows are read in the time that it takes to ask an accelerator. */
  private static final int MIN_ROWS = 2048;

  /** With more than this waiting, the machine has no time to spare. */
  private static final long MAX_BACKLOG_BYTES = DataSize.ofMegabytes(128).toBytes();

  private static final Duration INTEREST = Duration.ofSeconds(10);

  private final Wal wal;
  private final MappingSettings mapping;
  private final long maxSegmentBytes;
  private final Background background = new Background("buffer-indexer");
  private final Set<Lane> queued = ConcurrentHashMap.newKeySet();
  private final Cache<Lane, Interest> interests =
      Caffeine.newBuilder().expireAfterWrite(INTEREST).build();
  private final Cache<Key, Boolean> tried =
      Caffeine.newBuilder().expireAfterAccess(INTEREST).build();
  private final Cache<Key, List<IndexedRows>> indexed;

  /** A table as its latest query saw it. */
  private record Interest(TableState table, TableFiles storage) {}

  private record Key(
      Lane lane,
      SegmentId segment,
      long start,
      long end,
      @Nullable Salvage salvage,
      ConfigVersion config,
      int schemaId) {
    static Key of(TableState table, Segment segment) {
      return new Key(
          segment.lane(),
          segment.id(),
          segment.start(),
          segment.end(),
          segment.salvage(),
          table.configVersion(),
          table.schema().schemaId());
    }
  }

  SegmentIndexes(Wal wal, MappingSettings mapping, MemoryBudget memory) {
    this.wal = wal;
    this.mapping = mapping;
    this.maxSegmentBytes = memory.rowGroupBytes() / 2;
    this.indexed =
        Caffeine.newBuilder()
            .maximumWeight(memory.bufferCacheBytes() / 4)
            .weigher(
                (Key key, List<IndexedRows> days) ->
                    days.stream().mapToInt(day -> 8192 + (int) day.file().fileSizeInBytes()).sum())
            .expireAfterAccess(INTEREST)
            .build();
  }

  /** The rows of a segment, if they are ready. */
  Optional<List<IndexedRows>> find(TableState table, Segment segment) {
    return Optional.ofNullable(indexed.getIfPresent(Key.of(table, segment)));
  }

  /** Notes that a query has met these segments, and that more queries are likely. */
  void queried(TableState table, TableFiles storage, List<Segment> segments) {
    if (segments.stream().anyMatch(this::isWorthIt)) {
      interests.put(table.lane(), new Interest(table, storage));
      sealed(table.lane());
    }
  }

  void sealed(Lane lane) {
    if (interests.getIfPresent(lane) != null && queued.add(lane)) {
      background.submit(
          () -> {
            queued.remove(lane);
            indexNewest(lane);
          });
    }
  }

  /** The oldest are the next to be committed. */
  private void indexNewest(Lane lane) throws IOException {
    Interest interest = interests.getIfPresent(lane);
    if (interest == null) {
      return;
    }
    TableState table = interest.table();
    List<Segment> waiting = wal.sealedBacklog(lane).ahead(table.frontier()).segments();
    Optional<Segment> next =
        waiting.stream()
            .filter(
                segment -> isWorthIt(segment) && tried.getIfPresent(Key.of(table, segment)) == null)
            .max(Comparator.comparing(segment -> segment.summary().created()));
    long bytes = waiting.stream().mapToLong(Segment::end).sum();
    if (next.isPresent() && bytes <= MAX_BACKLOG_BYTES) {
      // Each is tried once, or segments that do not all fit would push each other out for ever.
      Key key = Key.of(table, next.get());
      tried.put(key, true);
      index(interest, next.get()).ifPresent(days -> indexed.put(key, days));
      sealed(lane);
    }
  }

  private Optional<List<IndexedRows>> index(Interest interest, Segment segment) throws IOException {
    RowMapper mapper = new RowMapper(interest.table().config().docMapping(), mapping);
    try (BufferAllocator allocator = new RootAllocator();
        SegmentReader reader = wal.open(segment)) {
      return interest
          .storage()
          .indexInMemory(
              interest.table(),
              writer -> {
                while (reader.position() < segment.end()) {
                  writer.add(mapper.map(reader.nextBatch(segment.end()), allocator).columns());
                }
              });
    }
  }

  private boolean isWorthIt(Segment segment) {
    return segment.rows() >= MIN_ROWS && segment.end() <= maxSegmentBytes;
  }

  @Override
  public void close() {
    background.close();
  }
}
