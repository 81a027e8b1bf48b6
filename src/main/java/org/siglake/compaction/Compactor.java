package org.siglake.compaction;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.siglake.catalog.Indexes;
import org.siglake.catalog.Rejects;
import org.siglake.compaction.Drain.Scope;
import org.siglake.freshness.WalBuffer;
import org.siglake.mapping.MappingSettings;
import org.siglake.platform.Failures;
import org.siglake.platform.Instants;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.platform.SiglakeException;
import org.siglake.storage.Claims;
import org.siglake.table.Tables;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Takes the drain through the lanes in turn, so that no lane holds another up. Thread-safe. */
@Component
@Profile(Roles.COMPACTOR)
public final class Compactor {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final Duration LONGEST_PAUSE_IN_OUTAGE = Duration.ofSeconds(2);

  private final Wal wal;
  private final Claims claims;
  private final Clock clock;
  private final DrainMetrics metrics;
  private final Drain drain;
  private final Map<Lane, Failure> failures = new HashMap<>();

  private record Failure(Instant at, Duration pause) {}

  public Compactor(
      Wal wal,
      Indexes indexes,
      Tables tables,
      Rejects rejects,
      Claims claims,
      DrainSettings settings,
      MappingSettings mapping,
      Optional<WalBuffer> buffer,
      MemoryBudget memory,
      Clock clock,
      MeterRegistry registry) {
    this.wal = wal;
    this.claims = claims;
    this.clock = clock;
    this.metrics = new DrainMetrics(registry);
    BatchPlanner planner = new BatchPlanner(settings, memory.drainThreads(), clock, metrics);
    SegmentMapper mapper = new SegmentMapper(mapping, buffer);
    this.drain = new Drain(wal, indexes, tables, rejects, mapper, memory, planner, metrics);
  }

  /**
   * Commits everything that is sealed and has a table, whoever has claimed its lane.
   *
   * @return false if some lane failed, for a reason that has been logged
   */
  public synchronized boolean drainAll() throws IOException {
    failures.clear();
    List<Lane> lanes = wal.lanes();
    while (!lanes.isEmpty()) {
      lanes = lanes.stream().filter(lane -> step(lane, Scope.ALL)).toList();
    }
    return failures.isEmpty() && !drain.holdsSegments();
  }

  /**
   * Commits one batch of a lane if one is due.
   *
   * @return whether the lane may have more
   */
  synchronized boolean drainDue(Lane lane) {
    Failure failure = failures.get(lane);
    boolean pausing =
        failure != null && !Instants.hasPassed(failure.pause(), failure.at(), clock.instant());
    return !pausing && step(lane, Scope.DUE);
  }

  private boolean step(Lane lane, Scope scope) {
    try {
      boolean more = scope == Scope.ALL ? drain.step(lane, scope) : stepUnderClaim(lane);
      failures.remove(lane);
      return more;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      failed(lane, e);
      return false;
    }
  }

  /** The table is loaded under the claim, so no batch is prepared that a rival has just taken. */
  private boolean stepUnderClaim(Lane lane) throws IOException {
    AtomicBoolean more = new AtomicBoolean();
    if (!wal.sealedBacklog(lane).isEmpty()) {
      claims.ifFree("drain " + lane, () -> more.set(drain.step(lane, Scope.DUE)));
    }
    return more.get();
  }

  private void failed(Lane lane, Throwable cause) {
    Optional<SiglakeException> outage = Failures.outage(cause);
    Failure previous = failures.get(lane);
    Duration pause = previous == null ? FIRST_PAUSE : previous.pause().multipliedBy(2);
    Duration longest = outage.isPresent() ? LONGEST_PAUSE_IN_OUTAGE : LONGEST_PAUSE;
    failures.put(lane, new Failure(clock.instant(), Collections.min(List.of(pause, longest))));
    metrics.failed();
    if (outage.isEmpty()) {
      LOG.error("Cannot drain {}; its rows stay in the WAL.", lane, cause);
    } else if (previous == null) {
      LOG.warn("The rows of {} wait in the WAL. {}", lane, outage.get().getMessage());
    }
  }
}
