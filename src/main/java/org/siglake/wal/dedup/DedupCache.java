package org.siglake.wal.dedup;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.Maps;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOFunction;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.MemoryBudget.HeapShare;
import org.siglake.wal.Frontier;
import org.siglake.wal.KeyedFrame.Place;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;

/**
 * The keys that this process knows, of all lanes and within one budget. Ingest, the drain and
 * queries share them. Thread-safe.
 */
public final class DedupCache {
  /** The budget is checked each time that a lane has grown by so much. */
  private static final int CHECKED_WEIGHT = 256;

  private final Wal wal;
  private final long maxWeight;
  private final LoadingCache<Lane, LaneKeys> lanes;

  public DedupCache(Wal wal, Duration window, MemoryBudget memory, MeterRegistry registry) {
    Counter forgottenEarly = registry.counter("siglake.dedup.forgotten.early.keys");
    this.wal = wal;
    this.maxWeight = memory.bytesFor(HeapShare.DEDUP_KEYS) / KeyTable.BYTES_PER_WEIGHT;
    this.lanes =
        Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(10))
            .build(lane -> new LaneKeys(wal, lane, window, maxWeight, forgottenEarly));
  }

  /**
   * Marks the rows of some segments that repeat a row of their table, or an earlier one of theirs.
   * Ingest has left out those that it knew, so these came to another server.
   *
   * @param frontier how far the table has come
   */
  public List<Segment> markRepeats(List<Segment> segments, Frontier frontier) throws IOException {
    if (segments.stream().noneMatch(segment -> segment.summary().keyed())) {
      return segments;
    }
    Lane lane = segments.get(0).lane();
    Map<SegmentId, Segment> pending = Maps.uniqueIndex(segments, Segment::id);
    Predicate<Place> isPending =
        place -> {
          Segment segment = pending.get(place.segment());
          return segment != null && segment.hasFrame(place.position());
        };
    FrameVerifier stored = new FrameVerifier(wal, lane);
    Map<SegmentId, Map<Long, BitSet>> repeats = new HashMap<>();
    for (Rivalry it : with(lane, keys -> rivalries(keys, frontier, segments, isPending))) {
      Place rival = it.rival();
      boolean isRepeat =
          frontier.hasPassed(rival.segment(), rival.position())
              ? !stored.isForgotten(rival) && stored.has(rival)
              : isPending.test(rival) && rival.compareTo(it.frame()) < 0;
      if (isRepeat) {
        repeats
            .computeIfAbsent(it.frame().segment(), id -> new HashMap<>())
            .computeIfAbsent(it.frame().position(), position -> new BitSet())
            .or(it.rows());
      }
    }
    return segments.stream()
        .map(segment -> segment.withRepeats(repeats.getOrDefault(segment.id(), Map.of())))
        .toList();
  }

  /** Rows of a frame whose keys another frame has too. */
  private record Rivalry(Place frame, BitSet rows, Place rival) {}

  private static List<Rivalry> rivalries(
      LaneKeys keys, Frontier frontier, List<Segment> segments, Predicate<Place> chosen)
      throws IOException {
    if (!keys.hasRead(frontier, segments)) {
      keys.catchUp(writer -> true, segments);
      keys.markRead(frontier);
    }
    List<Rivalry> found = new ArrayList<>();
    keys.rivals()
        .forEach(
            (frame, rivals) -> {
              if (chosen.test(frame)) {
                rivals.forEach(
                    (rival, rows) -> found.add(new Rivalry(frame, (BitSet) rows.clone(), rival)));
              }
            });
    return found;
  }

  <T> T with(Lane lane, IOFunction<LaneKeys, T> use) throws IOException {
    LaneKeys keys = lanes.get(lane);
    long before = keys.weight();
    T result;
    synchronized (keys) {
      result = use.apply(keys);
    }
    if (keys.weight() / CHECKED_WEIGHT > before / CHECKED_WEIGHT) {
      keepToBudget();
    }
    return result;
  }

  /** The lane with the most keys gives way, so a busy one takes nothing from a quiet one. */
  private void keepToBudget() {
    Collection<LaneKeys> all = lanes.asMap().values();
    while (all.stream().mapToLong(LaneKeys::weight).sum() > maxWeight) {
      LaneKeys largest = Collections.max(all, Comparator.comparingLong(LaneKeys::weight));
      synchronized (largest) {
        largest.forgetOldest();
      }
    }
  }
}
