package org.siglake.compaction.drain;

import java.io.IOException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.siglake.compaction.CompactionSettings;
import org.siglake.compaction.drain.Drain.Scope;
import org.siglake.compaction.drain.DrainWorker.Outcome;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.storage.database.Claims;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.cleanup.DiskFloor;

/**
 * Drains the lanes in turn, so that none holds another up. A batch that spans many days takes a
 * file for each, which can last minutes, so it is left to a worker of a higher tier. Thread-safe.
 */
@RoleComponent(Roles.COMPACTOR)
public final class Compactor {
  /** The days that a batch may span, for the worker of each tier. */
  static final List<Integer> DAYS_BY_TIER = List.of(32, 1024, Integer.MAX_VALUE);

  private final Wal wal;
  private final List<DrainWorker> tiers = new ArrayList<>();

  Compactor(
      Wal wal,
      Drain drain,
      DiskFloor floor,
      Claims claims,
      CompactionSettings settings,
      MemoryBudget memory,
      Clock clock,
      DrainMetrics metrics) {
    this.wal = wal;
    for (int days : DAYS_BY_TIER) {
      boolean usual = tiers.isEmpty();
      BatchWriter.Limits limits =
          new BatchWriter.Limits(usual ? memory.drainBytes() : memory.drainBytes() / 2, days);
      int slices = usual ? memory.drainThreads() : 1;
      BatchPlanner planner = new BatchPlanner(settings, floor, limits, slices, clock, metrics);
      tiers.add(new DrainWorker(wal, claims, drain, planner, clock, metrics));
    }
  }

  /**
   * Commits everything that is sealed and has a table, whoever has claimed its lane.
   *
   * @return false if some lane failed, for a reason that has been logged
   */
  public synchronized boolean drainAll() throws IOException {
    List<Lane> lanes = wal.lanes();
    for (DrainWorker worker : tiers) {
      worker.forgetFailures();
      lanes = drainAll(worker, lanes);
    }
    return tiers.stream().allMatch(DrainWorker::isClear);
  }

  /** Has the worker of a tier commit one batch of a lane, if one is due. */
  public Outcome drainDue(Lane lane, int tier) {
    return tiers.get(tier).step(lane, Scope.DUE);
  }

  /** Returns the lanes that the worker had to leave. */
  private static List<Lane> drainAll(DrainWorker worker, List<Lane> lanes) {
    List<Lane> left = new ArrayList<>();
    Queue<Lane> queue = new ArrayDeque<>(lanes);
    for (Lane lane = queue.poll(); lane != null; lane = queue.poll()) {
      Outcome outcome = worker.step(lane, Scope.ALL);
      if (outcome == Outcome.MORE || outcome == Outcome.TOO_MANY_DAYS) {
        (outcome == Outcome.MORE ? queue : left).add(lane);
      }
    }
    return left;
  }
}
