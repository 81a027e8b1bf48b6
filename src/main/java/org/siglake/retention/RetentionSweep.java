package org.siglake.retention;

import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.siglake.mapping.TableId;
import org.siglake.retention.FileAges.Aged;
import org.siglake.retention.cleanup.Cleanup;
import org.siglake.retention.cleanup.DiskReserve;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.commit.Rewrite;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableHistory;
import org.siglake.tenancy.TenantId;
import org.siglake.upkeep.TableJob;
import org.siglake.upkeep.TableJob.Next;
import org.siglake.upkeep.TableJobRunner;
import org.siglake.wal.Wal;
import org.springframework.stereotype.Component;

/**
 * Applies retention: takes out of each table the files whose newest row is older than its policy
 * allows, and those beyond the {@link SizeLimit}. The {@link Cleanup} deletes them later.
 * Thread-safe.
 */
@Component
public final class RetentionSweep {
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final int MAX_ATTEMPTS = 10;

  private final TableJobRunner runner;
  private final TableWriter tableWriter;
  private final FileAges ages;
  private final SizeLimit sizeLimit;
  private final TableEdits edits;
  private final Wal wal;
  private final DroppedTables dropped;
  private final DiskReserve reserve;
  private final RetentionSettings settings;
  private final Clock clock;
  private final Counter expiredRows;

  /** What has expired in one table, and whether the index goes with it. */
  public record Expired(TableId table, int files, long rows, long bytes, boolean indexRemoved) {
    /** As a line for people, with a verb such as "expired". */
    public String describe(String verb) {
      return String.format(
          Locale.ROOT,
          "%s: %d rows in %d files (%d bytes) %s%s",
          table,
          rows,
          files,
          bytes,
          verb,
          indexRemoved ? ", and the index with them" : "");
    }
  }

  RetentionSweep(
      TableJobRunner.Factory runners,
      FileAges ages,
      SizeLimit sizeLimit,
      TableEdits edits,
      TableWriter tableWriter,
      Wal wal,
      DroppedTables dropped,
      DiskReserve reserve,
      RetentionSettings settings) {
    this.runner = runners.named("retention sweep");
    this.tableWriter = tableWriter;
    this.clock = runners.clock();
    this.ages = ages;
    this.sizeLimit = sizeLimit;
    this.edits = edits;
    this.wal = wal;
    this.dropped = dropped;
    this.reserve = reserve;
    this.settings = settings;
    this.expiredRows = runners.metrics().counter("siglake.retention.expired.rows");
  }

  /**
   * Sweeps the tables of the chosen tenants. The size limit counts those of all.
   *
   * @return false if that failed for some table, for a reason that has been logged
   */
  public synchronized boolean sweep(Predicate<TenantId> tenants, Consumer<Expired> report) {
    Map<TableId, Set<String>> excess = sizeLimit.excess();
    runner.bringForward(excess.keySet());
    return runner.pass(
        id -> tenants.test(id.tenant()),
        table ->
            settings.appliesTo(table.config())
                ? visit(table, excess.getOrDefault(table.tableId(), Set.of()), report)
                : Next.ON_CHANGE);
  }

  /** Reports what {@link #sweep} would do. */
  public synchronized boolean preview(Predicate<TenantId> tenants, Consumer<Expired> report) {
    Map<TableId, Set<String>> excess = sizeLimit.excess();
    return runner.pass(
        id -> tenants.test(id.tenant()),
        table -> {
          List<DataFile> expired =
              expiredFiles(table, excess.getOrDefault(table.tableId(), Set.of()));
          boolean removed = expired.size() == ages.list(table).size() && goes(table, expired);
          if (!expired.isEmpty() || removed) {
            report.accept(summary(table, expired, removed));
          }
          return Next.AT_ONCE;
        });
  }

  private Next visit(TableState seen, Set<String> excess, Consumer<Expired> report)
      throws IOException {
    List<DataFile> expired = new ArrayList<>();
    reserve.lendHalf(() -> expired.addAll(removeExpired(seen, excess)));
    Optional<TableState> table = edits.reload(seen);
    List<Aged> left = table.map(ages::list).orElse(List.of());
    boolean removed =
        table.isPresent()
            && left.isEmpty()
            && goes(table.get(), expired)
            && dropped.discard(table.get());
    if (!expired.isEmpty() || removed) {
      Expired summary = summary(seen, expired, removed);
      expiredRows.increment((double) summary.rows());
      report.accept(summary);
    }
    reserve.fill();
    return settings
        .period(seen.config())
        .map(period -> next(seen, left, period))
        .orElse(new Next(clock.instant().plus(LONGEST_PAUSE), TableJob.NEVER));
  }

  private Next next(TableState table, List<Aged> left, Duration period) {
    Instant soon = clock.instant().plus(Collections.min(List.of(LONGEST_PAUSE, period)));
    Optional<Instant> oldest = left.stream().map(Aged::newestRow).min(Comparator.naturalOrder());
    if (oldest.isEmpty() && table.isFromTemplate()) {
      oldest = Optional.of(TableHistory.lastSnapshotTime(table));
    }
    return new Next(
        soon,
        oldest
            .map(time -> Collections.max(List.of(time.plus(period), soon)))
            .orElse(TableJob.NEVER));
  }

  private List<DataFile> removeExpired(TableState seen, Set<String> excess) throws IOException {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Optional<TableState> table = edits.reload(seen);
      List<DataFile> expired = table.map(now -> expiredFiles(now, excess)).orElse(List.of());
      if (expired.isEmpty()) {
        return expired;
      }
      if (tableWriter.rewrite(table.orElseThrow(), Rewrite.removing(expired)).hasApplied()) {
        return expired;
      }
    }
    throw new IOException("Other commits keep coming first");
  }

  private List<DataFile> expiredFiles(TableState table, Set<String> excess) {
    Instant horizon = settings.horizon(table.config(), clock.instant());
    return ages.list(table).stream()
        .filter(
            aged -> aged.newestRow().isBefore(horizon) || excess.contains(aged.file().location()))
        .map(Aged::file)
        .toList();
  }

  /**
   * Whether an index that has no files left is removed. A row that arrives too late to be noticed
   * here lies beyond the table's frontier, so the template makes the index again for it.
   */
  private boolean goes(TableState table, List<DataFile> justExpired) throws IOException {
    Instant horizon = settings.horizon(table.config(), clock.instant());
    return table.isFromTemplate()
        && (!justExpired.isEmpty() || TableHistory.lastSnapshotTime(table).isBefore(horizon))
        && !wal.wholeBacklog(table.lane()).reachesBeyond(table.frontier());
  }

  private static Expired summary(TableState table, List<DataFile> expired, boolean removed) {
    return new Expired(
        table.tableId(),
        expired.size(),
        expired.stream().mapToLong(DataFile::recordCount).sum(),
        expired.stream().mapToLong(DataFile::fileSizeInBytes).sum(),
        removed);
  }
}
