package org.siglake.compaction.drain;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.siglake.compaction.drain.DrainWorker.Outcome;
import org.siglake.platform.Background;
import org.siglake.platform.Niceness;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.platform.Schedule;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.write.WalWriter;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;

/**
 * Runs the compactor of a server: over every lane once a second, and at once over a lane in which
 * this process seals a segment. Thread-safe.
 */
@RoleComponent(Roles.COMPACTOR)
@ConditionalOnWebApplication
public final class DrainSchedule implements AutoCloseable {
  private static final Duration CYCLE = Duration.ofSeconds(1);

  private final Compactor compactor;
  private final List<Background> tiers =
      Compactor.DAYS_BY_TIER.stream().map(days -> new Background("compactor")).toList();
  private final Set<Lane> queued = ConcurrentHashMap.newKeySet();

  /** The lanes that a higher tier has, until it has caught up with them. */
  private final Set<Lane> handedUp = ConcurrentHashMap.newKeySet();

  private volatile long lastBatchNanos = System.nanoTime() - CYCLE.toNanos();

  DrainSchedule(Compactor compactor, Optional<WalWriter> localWriter) {
    this.compactor = compactor;
    tiers.forEach(tier -> tier.submit(Niceness::lowerThisThreadALittle));
    localWriter.ifPresent(writer -> writer.onSeal(this::enqueue));
  }

  @Bean
  Schedule laneSchedule(Wal wal) {
    return new Schedule("lanes").every(CYCLE, "lanes", () -> wal.lanes().forEach(this::enqueue));
  }

  /** Whether one batch follows another with hardly a pause. */
  public boolean isBusy() {
    return !queued.isEmpty() || System.nanoTime() - lastBatchNanos < CYCLE.toNanos();
  }

  /** A lane with more to do goes to the back of the queue. */
  private void enqueue(Lane lane) {
    if (queued.add(lane)) {
      tiers.get(0).submit(() -> drain(lane));
    }
  }

  private void drain(Lane lane) {
    queued.remove(lane);
    Outcome outcome = handedUp.contains(lane) ? Outcome.NOTHING : compactor.drainDue(lane, 0);
    if (outcome == Outcome.MORE) {
      lastBatchNanos = System.nanoTime();
      enqueue(lane);
    } else if (outcome == Outcome.TOO_MANY_DAYS) {
      handedUp.add(lane);
      drainLater(lane, 1, Duration.ZERO);
    }
  }

  private void drainLater(Lane lane, int tier, Duration delay) {
    tiers.get(tier).after(delay, () -> drainAbove(lane, tier));
  }

  private void drainAbove(Lane lane, int tier) {
    Outcome outcome = Outcome.NOTHING;
    try {
      outcome = compactor.drainDue(lane, tier);
    } finally {
      switch (outcome) {
        case NOTHING -> handedUp.remove(lane);
        case MORE -> drainLater(lane, tier, Duration.ZERO);
        case PAUSED -> drainLater(lane, tier, CYCLE);
        case TOO_MANY_DAYS -> drainLater(lane, tier + 1, Duration.ZERO);
      }
    }
  }

  @Override
  public void close() {
    tiers.forEach(Background::close);
  }
}
