package org.siglake.retention.cleanup;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.siglake.retention.RetentionSettings;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.tenancy.TenantId;
import org.siglake.upkeep.TableJob.Next;
import org.siglake.upkeep.TableJobRunner;
import org.springframework.stereotype.Component;

/**
 * Keeps each table's metadata from growing, and deletes the files that nothing needs. Any number of
 * processes may do so at once. Thread-safe.
 */
@Component
public final class Cleanup {
  private static final Duration IDLE_INSPECTION = Duration.ofDays(1);

  private final TableJobRunner runner;
  private final SnapshotExpiry expiry;
  private final OrphanSweep orphans;
  private final WalCleanup wal;
  private final TableEdits edits;
  private final DiskReserve reserve;
  private final RetentionSettings settings;
  private final Clock clock;
  private final Cache<String, Inspection> inspections =
      Caffeine.newBuilder().expireAfterWrite(IDLE_INSPECTION.multipliedBy(2)).build();

  /** When a table's folder and lane are next listed: after a change, or else just in case. */
  private record Inspection(String metadataLocation, Instant ifChanged, Instant anyway) {
    Instant due(TableState table) {
      return table.metadataLocation().equals(metadataLocation) ? anyway : ifChanged;
    }
  }

  Cleanup(
      TableJobRunner.Factory runners,
      SnapshotExpiry expiry,
      OrphanSweep orphans,
      WalCleanup wal,
      TableEdits edits,
      DiskReserve reserve,
      RetentionSettings settings,
      Clock clock) {
    this.runner = runners.named("clean-up");
    this.expiry = expiry;
    this.orphans = orphans;
    this.wal = wal;
    this.edits = edits;
    this.reserve = reserve;
    this.settings = settings;
    this.clock = clock;
  }

  /**
   * Does what is due for the chosen tenants.
   *
   * @return false if that failed for some table, for a reason that has been logged
   */
  public synchronized boolean pass(Predicate<TenantId> tenants) {
    return runner.pass(id -> tenants.test(id.tenant()), this::visit);
  }

  /** How many snapshots {@link #expireNow} would expire. */
  public int expirable(TableState table, Duration maxAge) {
    return expiry.expirable(table, clock.instant().minus(maxAge)).size();
  }

  /** Expires the snapshots that were replaced so long ago. Their files still have their grace. */
  public int expireNow(TableState table, Duration maxAge) throws IOException {
    int count = expirable(table, maxAge);
    reserve.lendAll(() -> expiry.expire(table, clock.instant().minus(maxAge)));
    expiry.deleteRetired(table);
    inspect(table);
    return count;
  }

  private Next visit(TableState table) throws IOException {
    // First, as it needs no room on the disk.
    Instant deletionDue = expiry.deleteRetired(table);
    Instant now = clock.instant();
    Instant expiryDue = expiry.due(table);
    if (!expiryDue.isAfter(now)) {
      reserve.lendAll(() -> expiry.expire(table, now.minus(settings.grace())));
      deletionDue = expiry.deleteRetired(table);
    }
    if (settings.appliesTo(table.config())) {
      reserve.fill();
    }
    // Not at once: a process has better things to do when it starts.
    Instant first = now.plus(settings.slack());
    Instant inspectionDue =
        inspections.get(table.location(), key -> new Inspection("", first, first)).due(table);
    if (!inspectionDue.isAfter(now)) {
      inspectionDue = inspect(table);
    }
    return Next.onChangeOrAt(deletionDue, expiryDue, inspectionDue);
  }

  private Instant inspect(TableState seen) throws IOException {
    Instant soon = clock.instant().plus(settings.grace());
    // If it fails it is not tried sooner, so that the rest of the clean-up goes on.
    inspections.put(seen.location(), new Inspection("", soon, soon));
    Optional<TableState> table = edits.reload(seen);
    if (table.isPresent()) {
      wal.forgetFinishedWriters(table.get());
      // To the state before, the metadata of those commits would look like a sign of an old
      // catalog.
      table = edits.reload(seen);
    }
    if (table.isEmpty()) {
      return soon;
    }
    boolean unfinished = orphans.sweep(table.get());
    Instant anyway = unfinished ? soon : clock.instant().plus(IDLE_INSPECTION);
    inspections.put(seen.location(), new Inspection(table.get().metadataLocation(), soon, anyway));
    return anyway;
  }
}
