package org.siglake.ingest;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.siglake.errors.ErrorCode;
import org.siglake.mapping.IndexId;
import org.siglake.model.Instants;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.MemoryBudget.HeapShare;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.BacklogSize;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.cleanup.DiskFloor;
import org.springframework.util.unit.DataSize;

/**
 * Holds each tenant to its bounds on rows that are not committed. A bound shuts only the lanes that
 * fill it, so one that is stuck never stops another. Thread-safe.
 *
 * <p>It measures the WAL itself, since the compactor and other writers may be other processes.
 * Between measurements it adds what it has admitted.
 */
final class Backlogs {
  private static final Duration USUAL_AGE = Duration.ofSeconds(10);

  /** A refusal rests on a measurement no older than this, which is how soon senders try again. */
  private static final Duration REFUSAL_AGE = Duration.ofMillis(500);

  /** A lane whose rows have waited so long is not being drained. */
  private static final Duration STUCK_AGE = Duration.ofMinutes(5);

  /** Room for a batch that the drain is writing on two threads, and for its next. */
  private static final long MOST_LEAD_BYTES = DataSize.ofMegabytes(144).toBytes();

  private static final long LEAST_LEAD_BYTES = DataSize.ofMegabytes(72).toBytes();

  /** A drain that has left a segment for so long will not catch up while a request waits. */
  private static final Duration PACED_AGE = Duration.ofSeconds(15);

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);
  private static final Duration GLANCE = Duration.ofMillis(80);

  private final Wal wal;
  private final DiskFloor floor;
  private final IngestSettings limits;
  private final Clock clock;

  /** How far a lane may be ahead of its drain. Queries can keep that much in memory. */
  private final long leadBytes;

  private final LoadingCache<TenantId, Tenant> tenants;

  Backlogs(Wal wal, DiskFloor floor, IngestSettings limits, MemoryBudget memory, Clock clock) {
    this.leadBytes =
        Longs.constrainToRange(
            memory.bytesFor(HeapShare.BUFFER_CACHE) / 2, LEAST_LEAD_BYTES, MOST_LEAD_BYTES);
    this.wal = wal;
    this.floor = floor;
    this.limits = limits;
    this.clock = clock;
    this.tenants =
        Caffeine.newBuilder().expireAfterAccess(Duration.ofMinutes(1)).build(Tenant::new);
  }

  /** Counts the bytes that a request is about to write to each index, or refuses all of them. */
  void admit(TenantId tenant, Map<IndexId, Long> bytes) throws IOException {
    Optional<String> refusal = tenants.get(tenant).admit(bytes);
    if (refusal.isPresent()) {
      throw ErrorCode.OVERLOADED.error(
          refusal.get() + " Try again; GET /api/v1/lanes on the query port tells why rows wait.");
    }
  }

  /**
   * Waits a moment if a lane is far ahead of a drain that is at work on it. Senders then go at the
   * drain's pace, and what queries must read from the WAL stays small. A drain that is stuck or
   * absent holds nobody up.
   */
  void keepPace(Lane lane) throws IOException {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    while (isAhead(lane) && deadline - System.nanoTime() > 0) {
      LockSupport.parkNanos(GLANCE.toNanos());
    }
  }

  boolean isAhead(Lane lane) throws IOException {
    return tenants.get(lane.tenant()).isAhead(lane);
  }

  private final class Tenant {
    private final TenantId id;
    private final Map<IndexId, Long> openLanes = new HashMap<>();
    private final Set<IndexId> stuck = new HashSet<>();
    private final Set<IndexId> lagging = new HashSet<>();
    private long glancedNanos = System.nanoTime() - GLANCE.toNanos();
    private long totalBytes;
    private Instant measured = Instant.EPOCH;

    Tenant(TenantId id) {
      this.id = id;
    }

    synchronized Optional<String> admit(Map<IndexId, Long> request) throws IOException {
      Duration maxAge = refusal(request).isPresent() ? REFUSAL_AGE : USUAL_AGE;
      if (Instants.hasPassed(maxAge, measured, clock.instant())) {
        measure();
      }
      Optional<String> refusal = refusal(request);
      if (refusal.isEmpty()) {
        request.forEach(this::add);
      }
      return refusal;
    }

    synchronized boolean isAhead(Lane lane) throws IOException {
      long counted = openLanes.getOrDefault(lane.index(), 0L);
      if (counted <= leadBytes || lagging.contains(lane.index()) || !wal.isBeingDrained(lane)) {
        return false;
      }
      if (System.nanoTime() - glancedNanos < GLANCE.toNanos()) {
        return true;
      }
      BacklogSize waiting = BacklogSize.of(wal, lane).orElse(new BacklogSize(0, clock.instant()));
      glancedNanos = System.nanoTime();
      add(lane.index(), waiting.bytes() - counted);
      noteAge(lane.index(), waiting);
      return waiting.bytes() > leadBytes;
    }

    private void noteAge(IndexId index, BacklogSize waiting) {
      Instant now = clock.instant();
      if (waiting.oldest().plus(PACED_AGE).isBefore(now)) {
        lagging.add(index);
      }
      if (waiting.oldest().plus(STUCK_AGE).isBefore(now)) {
        stuck.add(index);
      }
    }

    private Optional<String> refusal(Map<IndexId, Long> request) throws IOException {
      int lanes = openLanes.size();
      for (Map.Entry<IndexId, Long> part : request.entrySet()) {
        IndexId index = part.getKey();
        Long waiting = openLanes.get(index);
        // A request's own size counts only against a backlog, or a large one could wait for ever.
        Optional<String> refusal =
            waiting == null
                ? refusalToOpen(index, lanes++)
                : refusal(index, waiting, part.getValue());
        if (refusal.isPresent()) {
          return refusal;
        }
      }
      return Optional.empty();
    }

    private Optional<String> refusal(IndexId index, long waiting, long more) {
      long laneLimit = limits.laneBacklog().toBytes();
      if (waiting + more > laneLimit) {
        return Optional.of(
            "The rows of \"%s\" that are not committed would pass %d bytes (--max-lane-backlog-bytes)."
                .formatted(index, laneLimit));
      }
      if (floor.isTight() && (stuck.contains(index) || wal.isUnresolved(new Lane(id, index)))) {
        return Optional.of(
            "The rows of \"%s\" are not being committed, and what is left of the disk is for other indexes."
                .formatted(index));
      }
      long tenantLimit = limits.maxBacklogBytes().toBytes();
      long share = tenantLimit / Math.max(1, openLanes.size() - stuck.size());
      if (totalBytes >= tenantLimit && (stuck.contains(index) || waiting >= share)) {
        return Optional.of(
            ("The tenant's rows that are not committed have reached %d bytes (--max-backlog-bytes),"
                    + " and \"%s\" has its share of them.")
                .formatted(tenantLimit, index));
      }
      return Optional.empty();
    }

    private Optional<String> refusalToOpen(IndexId index, int lanes) throws IOException {
      if (lanes < limits.maxOpenLanes()
          || index.isBuiltIn()
          || wal.hasRecentCommits(new Lane(id, index))) {
        return Optional.empty();
      }
      return Optional.of(
          ("The tenant has rows that are not committed for %d indexes already (--max-open-lanes),"
                  + " and \"%s\" would be one more.")
              .formatted(limits.maxOpenLanes(), index));
    }

    private void measure() throws IOException {
      Map<IndexId, BacklogSize> found = new HashMap<>();
      for (Lane lane : wal.lanes(id)) {
        BacklogSize.of(wal, lane).ifPresent(segments -> found.put(lane.index(), segments));
      }
      openLanes.clear();
      stuck.clear();
      lagging.clear();
      totalBytes = 0;
      found.forEach(
          (index, segments) -> {
            add(index, segments.bytes());
            noteAge(index, segments);
          });
      measured = clock.instant();
    }

    private void add(IndexId index, long bytes) {
      openLanes.merge(index, bytes, Long::sum);
      totalBytes += bytes;
    }
  }
}
