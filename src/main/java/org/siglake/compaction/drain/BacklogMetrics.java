package org.siglake.compaction.drain;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Measures the sealed segments that wait in the whole WAL, whichever compactor drains them. A
 * survey lists three directories for each lane, and reads a header only when a writer has a new
 * oldest segment. Surveys must not overlap; the gauges may be read from any thread.
 */
public final class BacklogMetrics {
  private static final Logger LOG = LoggerFactory.getLogger(BacklogMetrics.class);

  private final Wal wal;
  private final Tables tables;
  private final Clock clock;
  private Map<Head, Instant> heads = Map.of();
  private Set<Lane> unresolved = Set.of();
  private volatile Survey latest = new Survey(0, 0, 0, 0, Optional.empty());

  /** The oldest segment that one writer has waiting in one lane. */
  private record Head(Lane lane, SegmentId id) {}

  private record Survey(
      int drainingLanes,
      int unresolvedLanes,
      long segments,
      long setAside,
      Optional<Instant> oldest) {}

  public BacklogMetrics(Wal wal, Tables tables, Clock clock, MeterRegistry registry) {
    this.wal = wal;
    this.tables = tables;
    this.clock = clock;
    String lanes = "siglake.compactor.waiting.lanes";
    Gauge.builder(lanes, () -> latest.drainingLanes()).tag("state", "draining").register(registry);
    Gauge.builder(lanes, () -> latest.unresolvedLanes())
        .tag("state", "unresolved")
        .register(registry);
    Gauge.builder("siglake.compactor.waiting.segments", () -> latest.segments()).register(registry);
    Gauge.builder("siglake.compactor.set.aside.segments", () -> latest.setAside())
        .register(registry);
    Gauge.builder("siglake.compactor.drain.lag.seconds", this::lagSeconds).register(registry);
  }

  public void survey() throws IOException {
    Map<Head, Instant> found = new HashMap<>();
    Set<Lane> waiting = new HashSet<>();
    long segments = 0;
    long setAside = 0;
    for (Lane lane : wal.lanes()) {
      setAside += wal.damaged().list(lane).size();
      Set<WriterId> writers = new HashSet<>();
      for (SegmentId id : wal.sealedBacklog(lane).sealed()) {
        segments++;
        if (writers.add(id.writer())) {
          waiting.add(lane);
          Head head = new Head(lane, id);
          found.put(head, waitingSince(head));
        }
      }
    }
    heads = found;
    unresolved = withoutTable(waiting);
    Optional<Instant> oldest =
        found.entrySet().stream()
            .filter(head -> !unresolved.contains(head.getKey().lane()))
            .map(Map.Entry::getValue)
            .min(Comparator.naturalOrder());
    latest =
        new Survey(
            waiting.size() - unresolved.size(), unresolved.size(), segments, setAside, oldest);
  }

  /** Worked out when it is asked for, so that it goes on rising if a survey hangs. */
  private double lagSeconds() {
    return latest
        .oldest()
        .map(since -> Math.max(0, Duration.between(since, clock.instant()).toMillis()) / 1000.0)
        .orElse(0.0);
  }

  /** A segment that cannot be read holds its lane up too, so it counts from when it was met. */
  private Instant waitingSince(Head head) {
    Instant known = heads.get(head);
    if (known != null) {
      return known;
    }
    try {
      return wal.describe(head.lane(), head.id())
          .map(segment -> segment.summary().created())
          .orElseGet(clock::instant);
    } catch (IOException e) {
      LOG.debug("Cannot tell the age of {}", head, e);
      return clock.instant();
    }
  }

  /** Lag matters most while the catalog is down, so its last answer serves then. */
  private Set<Lane> withoutTable(Set<Lane> waiting) {
    Set<Lane> missing = new HashSet<>(waiting);
    missing.removeIf(lane -> lane.index().isBuiltIn());
    try {
      for (TenantId tenant : missing.stream().map(Lane::tenant).collect(Collectors.toSet())) {
        tables.list(tenant).forEach(index -> missing.remove(new Lane(tenant, index)));
      }
    } catch (RuntimeException e) {
      LOG.debug("Cannot tell which lanes have a table", e);
      missing.retainAll(unresolved);
    }
    return missing;
  }
}
