package org.siglake.retention.cleanup;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.siglake.retention.RetentionSettings;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.files.TableHistory;
import org.siglake.table.files.TableHistory.Replaced;
import org.siglake.upkeep.TableJob;
import org.springframework.stereotype.Component;

/** Expires a table's snapshots, and deletes their files once the grace is over. Thread-safe. */
@Component
record SnapshotExpiry(
    TableHistory history,
    TableEdits edits,
    RetiredFiles retired,
    Warehouse warehouse,
    RetentionSettings settings,
    Clock clock,
    CleanupMetrics metrics) {

  /** When the table, if it does not change, has enough to expire to be worth a commit. */
  Instant due(TableState table) {
    List<Replaced> replaced = TableHistory.replacedSnapshots(table);
    if (replaced.size() >= settings.maxSnapshots() + settings.maxSnapshots() / 4L) {
      return Instant.MIN;
    }
    // Old metadata goes all at once, since the commit that takes some away leaves one more.
    return Stream.concat(
            replaced.stream().limit(1).map(Replaced::at),
            TableHistory.oldMetadataReplaced(table).stream())
        .min(Comparator.naturalOrder())
        .map(oldest -> oldest.plus(settings.grace()).plus(settings.slack()))
        .orElse(TableJob.NEVER);
  }

  /** The snapshots that were replaced by a time, and those that are too many. */
  List<Replaced> expirable(TableState table, Instant cutoff) {
    List<Replaced> replaced = TableHistory.replacedSnapshots(table);
    int count = Math.max(0, replaced.size() + 1 - settings.maxSnapshots());
    while (count < replaced.size() && !replaced.get(count).at().isAfter(cutoff)) {
      count++;
    }
    return replaced.subList(0, count);
  }

  void expire(TableState table, Instant cutoff) throws IOException {
    List<Replaced> snapshots = expirable(table, cutoff);
    // The lists first: a file that neither they nor the table name is taken for an orphan.
    int start = 0;
    for (int end = 1; end <= snapshots.size(); end++) {
      Instant due = deletionTime(snapshots.get(start));
      if (end == snapshots.size() || !deletionTime(snapshots.get(end)).equals(due)) {
        Set<WarehouseKey> files = history.filesLeftBehind(table, snapshots.subList(start, end));
        retired.add(table.folder(), files, due);
        start = end;
      }
    }
    history.expire(table, snapshots, clock.instant().minus(settings.grace()));
    metrics.snapshots.increment(snapshots.size());
  }

  /**
   * Deletes the retired files whose grace is over. It writes nothing.
   *
   * @return when the next ones are due
   */
  Instant deleteRetired(TableState table) throws IOException {
    WarehouseKey folder = table.folder();
    Instant now = clock.instant();
    List<RetiredFiles.Batch> batches = retired.batches(folder);
    List<RetiredFiles.Batch> due =
        batches.stream().filter(batch -> !batch.due().isAfter(now)).toList();
    Optional<TableState> latest = due.isEmpty() ? Optional.empty() : edits.reload(table);
    if (latest.isPresent()) {
      // The expiry may have failed after it wrote a list, or a tag may hold some of the files.
      Set<WarehouseKey> named = history.namedFiles(latest.get());
      for (RetiredFiles.Batch batch : due) {
        for (WarehouseKey file : retired.files(folder, batch)) {
          if (!named.contains(file)) {
            warehouse.delete(file);
            metrics.files.increment();
          }
        }
        retired.remove(folder, batch);
      }
    }
    return batches.stream()
        .map(RetiredFiles.Batch::due)
        .filter(now::isBefore)
        .min(Comparator.naturalOrder())
        .orElse(TableJob.NEVER);
  }

  /** Rounded up, so that many lists fall due together. */
  private Instant deletionTime(Replaced snapshot) {
    long slack = Math.max(1, settings.slack().toMillis());
    long millis = snapshot.at().plus(settings.grace()).toEpochMilli();
    return Instant.ofEpochMilli((millis / slack + 1) * slack);
  }
}
