package org.siglake.ingest.request;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.siglake.ingest.FlowSettings;
import org.siglake.mapping.IndexId;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.Instants;
import org.siglake.platform.SiglakeException;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;

/**
 * Holds each tenant to its bounds on rows that are not committed. Thread-safe.
 *
 * <p>It measures the WAL itself, since the compactor and other writers may be other processes.
 * Between measurements it adds what it has admitted.
 */
final class Backlogs {
  private static final Duration USUAL_AGE = Duration.ofSeconds(10);

  /** A refusal rests on a measurement no older than this, which is how soon senders try again. */
  private static final Duration REFUSAL_AGE = Duration.ofMillis(500);

  private final Wal wal;
  private final FlowSettings limits;
  private final Clock clock;
  private final LoadingCache<TenantId, Tenant> tenants;

  Backlogs(Wal wal, FlowSettings limits, Clock clock) {
    this.wal = wal;
    this.limits = limits;
    this.clock = clock;
    this.tenants =
        Caffeine.newBuilder().expireAfterAccess(Duration.ofMinutes(1)).build(Tenant::new);
  }

  /** Counts bytes that are about to be written, or says why they may not be. */
  Optional<SiglakeException> admit(Lane lane, long bytes) throws IOException {
    return tenants
        .get(lane.tenant())
        .admit(lane.index(), bytes)
        .map(
            reason ->
                new SiglakeException(
                    ErrorCode.UNAVAILABLE,
                    reason
                        + " Try again; GET /api/v1/lanes on the query port tells why rows wait."));
  }

  private final class Tenant {
    private final TenantId id;
    private final Map<IndexId, Long> openLanes = new HashMap<>();
    private long totalBytes;
    private Instant measured = Instant.EPOCH;

    Tenant(TenantId id) {
      this.id = id;
    }

    synchronized Optional<String> admit(IndexId index, long bytes) throws IOException {
      Duration maxAge = refusal(index).isPresent() ? REFUSAL_AGE : USUAL_AGE;
      if (Instants.hasPassed(maxAge, measured, clock.instant())) {
        measure();
      }
      Optional<String> refusal = refusal(index);
      if (refusal.isEmpty()) {
        add(index, bytes);
      }
      return refusal;
    }

    /** The request's own size is left out, so that one above a bound is not refused for ever. */
    private Optional<String> refusal(IndexId index) {
      long laneLimit = limits.maxLaneBacklogBytes().toBytes();
      if (openLanes.getOrDefault(index, 0L) >= laneLimit) {
        return Optional.of(
            "The rows of \"%s\" that are not committed have reached %d bytes (--max-lane-backlog-bytes)."
                .formatted(index, laneLimit));
      }
      if (totalBytes >= limits.maxBacklogBytes().toBytes()) {
        return Optional.of(
            "The tenant's rows that are not committed have reached %d bytes (--max-backlog-bytes)."
                .formatted(limits.maxBacklogBytes().toBytes()));
      }
      if (!openLanes.containsKey(index) && openLanes.size() >= limits.maxOpenLanes()) {
        return Optional.of(
            "The tenant has rows that are not committed for %d indexes already (--max-open-lanes)."
                .formatted(limits.maxOpenLanes()));
      }
      return Optional.empty();
    }

    private void measure() throws IOException {
      Map<IndexId, Long> found = wal.uncommittedBytes(id);
      openLanes.clear();
      totalBytes = 0;
      found.forEach(this::add);
      measured = clock.instant();
    }

    private void add(IndexId index, long bytes) {
      openLanes.merge(index, bytes, Long::sum);
      totalBytes += bytes;
    }
  }
}
