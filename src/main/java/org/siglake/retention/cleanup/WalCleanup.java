package org.siglake.retention.cleanup;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.siglake.catalog.WalBinding;
import org.siglake.catalog.WalReplay;
import org.siglake.errors.Failures;
import org.siglake.retention.RetentionSettings;
import org.siglake.table.DroppedTableFences;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.WalSettings;
import org.siglake.wal.cleanup.DiskFloor;
import org.siglake.wal.cleanup.SegmentHolds;
import org.siglake.wal.cleanup.WalCleaner;
import org.siglake.wal.format.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/**
 * Deletes committed segments, and then the watermarks and fences of writers that are gone.
 * Thread-safe.
 */
@Component
public record WalCleanup(
    Wal wal,
    WalCleaner cleaner,
    WalReplay replay,
    WalBinding binding,
    TableEdits edits,
    DroppedTableFences fences,
    CleanupMetrics metrics) {
  private static final Logger LOG = LoggerFactory.getLogger(WalCleanup.class);

  @Bean
  static WalCleaner walCleaner(
      Wal wal,
      SegmentHolds holds,
      DiskFloor floor,
      WalSettings policy,
      RetentionSettings settings,
      Clock clock) {
    var ages =
        new WalCleaner.Ages(settings.grace(), settings.maxConsumerLag(), policy.dedupWindow());
    return new WalCleaner(wal, holds, floor, clock, ages);
  }

  public void deleteSegments(Predicate<TenantId> tenants) throws IOException {
    for (Lane lane : wal.lanes()) {
      try {
        if (tenants.test(lane.tenant())) {
          metrics.segments.increment(cleaner.clean(lane, replay::replay));
        }
      } catch (IOException | RuntimeException e) {
        Failures.log(LOG, "Cannot clean the WAL of " + lane, e);
      }
    }
    cleaner.deleteLapsedHolds();
  }

  /** Daily indexes would otherwise leave a fence each for ever. */
  public void removeSpentFences(Predicate<TenantId> tenants) throws IOException {
    for (DroppedTableFences.Fence fence :
        binding.holds() ? fences.all() : List.<DroppedTableFences.Fence>of()) {
      Set<WriterId> writers = fence.frontier().writers();
      if (tenants.test(fence.lane().tenant())
          && wal.finished(fence.lane(), writers).equals(writers)) {
        fences.remove(fence);
      }
    }
  }

  void forgetFinishedWriters(TableState table) throws IOException {
    // In another directory than theirs, all writers seem to be gone. And a delete task compares its
    // fence with the watermarks.
    if (binding.holds() && PendingDeletes.of(table).isEmpty()) {
      Set<WriterId> finished = wal.finished(table.lane(), table.writers());
      if (!finished.isEmpty()) {
        edits.forgetWatermarks(table, finished.stream().map(WriterId::value).toList());
      }
    }
  }
}
