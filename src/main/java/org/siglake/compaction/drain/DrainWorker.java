package org.siglake.compaction.drain;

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
import org.siglake.compaction.drain.Drain.Scope;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.model.Instants;
import org.siglake.storage.database.Claims;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the drain through the lanes for one tier, and pauses each lane that fails. Thread-safe. */
final class DrainWorker {
  private static final Logger LOG = LoggerFactory.getLogger(DrainWorker.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final Duration LONGEST_PAUSE_IN_OUTAGE = Duration.ofSeconds(2);

  private final Wal wal;
  private final Claims claims;
  private final Clock clock;
  private final DrainMetrics metrics;
  private final Drain drain;
  private final BatchPlanner planner;
  private final Map<Lane, Failure> failures = new HashMap<>();

  private record Failure(Instant at, Duration pause) {}

  /** What a step has left to do in its lane. */
  enum Outcome {
    NOTHING,
    MORE,
    /** The lane has failed, and is to be tried again. */
    PAUSED,
    /** The next batch spans more days than this drain takes. */
    TOO_MANY_DAYS
  }

  DrainWorker(
      Wal wal,
      Claims claims,
      Drain drain,
      BatchPlanner planner,
      Clock clock,
      DrainMetrics metrics) {
    this.wal = wal;
    this.claims = claims;
    this.drain = drain;
    this.planner = planner;
    this.clock = clock;
    this.metrics = metrics;
  }

  /** Commits one batch of a lane. {@link Scope#ALL} heeds neither a pause nor a claim. */
  synchronized Outcome step(Lane lane, Scope scope) {
    Failure failure = failures.get(lane);
    if (scope == Scope.DUE
        && failure != null
        && !Instants.hasPassed(failure.pause(), failure.at(), clock.instant())) {
      return Outcome.PAUSED;
    }
    try {
      boolean more = scope == Scope.ALL ? drain.step(lane, scope, planner) : stepUnderClaim(lane);
      failures.remove(lane);
      return more ? Outcome.MORE : Outcome.NOTHING;
    } catch (BatchWriter.TooManyDays e) {
      return Outcome.TOO_MANY_DAYS;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      failed(lane, e);
      return Outcome.PAUSED;
    }
  }

  synchronized void forgetFailures() {
    failures.clear();
  }

  /** Whether no lane has failed, and no segment is in the way of one. */
  synchronized boolean isClear() {
    return failures.isEmpty() && !planner.holdsAny();
  }

  /** The table is loaded under the claim, so no batch is prepared that a rival has just taken. */
  private boolean stepUnderClaim(Lane lane) throws IOException {
    AtomicBoolean more = new AtomicBoolean();
    if (!wal.sealedBacklog(lane).isEmpty()) {
      claims.ifFree("drain " + lane, () -> more.set(drain.step(lane, Scope.DUE, planner)));
    }
    return more.get();
  }

  private void failed(Lane lane, Throwable cause) {
    Optional<SiglakeException> outage = Failures.outage(cause);
    Failure previous = failures.get(lane);
    Duration pause = previous == null ? FIRST_PAUSE : previous.pause().multipliedBy(2);
    Duration longest = outage.isPresent() ? LONGEST_PAUSE_IN_OUTAGE : LONGEST_PAUSE;
    failures.put(lane, new Failure(clock.instant(), Collections.min(List.of(pause, longest))));
    metrics.failures.increment();
    if (outage.isEmpty()) {
      LOG.error("Cannot drain {}; its rows stay in the WAL.", lane, cause);
    } else if (previous == null) {
      LOG.warn("The rows of {} wait in the WAL. {}", lane, outage.get().getMessage());
    }
  }
}
