package org.siglake.compaction.merge;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.siglake.compaction.CompactionSettings;
import org.siglake.mapping.TableId;
import org.siglake.model.Instants;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.SchemaMigrations;
import org.siglake.table.TableSize;
import org.siglake.table.TableState;
import org.siglake.upkeep.TableJob.Next;
import org.siglake.upkeep.TableJobRunner;
import org.siglake.wal.cleanup.DiskFloor;

/** Promotes attributes and merges files, in the tables that may need it. Not thread-safe. */
@RoleComponent(Roles.COMPACTOR)
public final class MergeJob {
  private static final Duration BETWEEN_SAMPLES = Duration.ofMinutes(1);

  private final TableJobRunner runner;
  private final SchemaMigrations migrations;
  private final Merger merger;
  private final Promoter promoter;
  private final DiskFloor floor;
  private final CompactionSettings settings;
  private final Clock clock;
  private final Map<TableId, Sample> samples = new HashMap<>();
  private boolean progressed;

  private record Sample(Instant at, String metadataLocation) {}

  MergeJob(
      TableJobRunner.Factory runners,
      SchemaMigrations migrations,
      Merger merger,
      Promoter promoter,
      DiskFloor floor,
      CompactionSettings settings) {
    this.runner = runners.named("merge");
    this.migrations = migrations;
    this.clock = runners.clock();
    this.merger = merger;
    this.promoter = promoter;
    this.floor = floor;
    this.settings = settings;
  }

  /**
   * Does all that is due, one commit for each table at a time, so that none holds the others up.
   *
   * @param throttles gives what each merge runs after some rows, as {@link Merger#step} takes it
   */
  public void runAll(Supplier<Runnable> throttles) {
    do {
      progressed = false;
      runner.pass(id -> true, table -> visit(table.tableId(), throttles));
      samples.keySet().retainAll(runner.tables());
      promoter.publishMetrics(runner.tables());
    } while (progressed);
  }

  private Next visit(TableId name, Supplier<Runnable> throttles) {
    TableState table = migrations.loadMigrated(name.tenant(), name.index()).orElse(null);
    if (table == null) {
      return Next.ON_CHANGE;
    }
    promoter.noteColumns(table);
    if (awaitsSample(table) && !wasSampledLately(name)) {
      samples.put(name, new Sample(clock.instant(), table.metadataLocation()));
      if (promoter.pass(table) == Promoter.Outcome.PROMOTED) {
        progressed = true;
        return Next.AT_ONCE;
      }
    }
    // The files that a merge replaces keep their room for the grace.
    long largestMerge = 2 * settings.mergeTargetBytes().toBytes();
    if (!floor.canSpare(Math.min(TableSize.of(table).bytes(), largestMerge))) {
      return Next.AT_ONCE;
    }
    progressed |= merger.step(table, throttles.get());
    return merger.isSettled(table) && !awaitsSample(table) ? Next.ON_CHANGE : Next.AT_ONCE;
  }

  private boolean awaitsSample(TableState table) {
    Sample last = samples.get(table.tableId());
    return promoter.appliesTo(table)
        && (last == null || !last.metadataLocation().equals(table.metadataLocation()));
  }

  private boolean wasSampledLately(TableId name) {
    Sample last = samples.get(name);
    return last != null && !Instants.hasPassed(BETWEEN_SAMPLES, last.at(), clock.instant());
  }
}
