package org.siglake.ingest;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.siglake.errors.ErrorCode;
import org.siglake.mapping.IndexId;
import org.siglake.model.Instants;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.cleanup.DiskFloor;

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

  private final Wal wal;
  private final DiskFloor floor;
  private final IngestSettings limits;
  private final Clock clock;
  private final LoadingCache<TenantId, Tenant> tenants;

  Backlogs(Wal wal, DiskFloor floor, IngestSettings limits, Clock clock) {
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

  private final class Tenant {
    private final TenantId id;
    private final Map<IndexId, Long> openLanes = new HashMap<>();
    private final Set<IndexId> stuck = new HashSet<>();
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
      Instant now = clock.instant();
      Map<IndexId, Wal.Uncommitted> found = new HashMap<>();
      for (Lane lane : wal.lanes(id)) {
        wal.uncommitted(lane).ifPresent(segments -> found.put(lane.index(), segments));
      }
      openLanes.clear();
      stuck.clear();
      totalBytes = 0;
      found.forEach(
          (index, segments) -> {
            add(index, segments.bytes());
            if (segments.oldest().plus(STUCK_AGE).isBefore(now)) {
              stuck.add(index);
            }
          });
      measured = clock.instant();
    }

    private void add(IndexId index, long bytes) {
      openLanes.merge(index, bytes, Long::sum);
      totalBytes += bytes;
    }
  }
}
