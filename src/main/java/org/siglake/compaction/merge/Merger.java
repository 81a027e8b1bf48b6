package org.siglake.compaction.merge;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.siglake.compaction.CompactionSettings;
import org.siglake.datafile.UnreadableFileException;
import org.siglake.datafile.write.DataFileRewriter;
import org.siglake.datafile.write.DataFileRewriter.Input;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.MemoryBudget.HeapShare;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.TableEdits;
import org.siglake.table.TableSettings;
import org.siglake.table.TableState;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.table.commit.Rewrite;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.siglake.wal.cleanup.DiskFloor;

/**
 * Replaces a table's files by better ones with the same rows, one commit at a time. It may race
 * anything: its commit applies only while the table still has the files. Not thread-safe.
 */
@RoleComponent(Roles.COMPACTOR)
public final class Merger {
  private final TableEdits edits;
  private final TableWriter tableWriter;
  private final Supplier<MergePlanner> newPlanner;
  private final Counter merges;
  private final Counter mergedFiles;
  private final Counter failures;

  /** By the UUID of each table that was seen lately. */
  private final Cache<String, Progress> progress =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).build();

  private static final class Progress {
    final MergePlanner planner;

    /** The metadata in which there was last nothing to do. */
    String settled = "";

    Progress(MergePlanner planner) {
      this.planner = planner;
    }
  }

  public Merger(
      TableEdits edits,
      TableWriter tableWriter,
      TableFiles files,
      CompactionSettings settings,
      TableSettings tableSettings,
      MemoryBudget memory,
      DiskFloor floor,
      Clock clock,
      MeterRegistry registry) {
    this.edits = edits;
    this.tableWriter = tableWriter;
    this.newPlanner =
        () ->
            new MergePlanner(
                files,
                settings,
                tableSettings.search(),
                memory.bytesFor(HeapShare.MERGE),
                floor,
                clock);
    this.merges = registry.counter("siglake.compactor.merges");
    this.mergedFiles = registry.counter("siglake.compactor.merged.files");
    this.failures = registry.counter("siglake.compactor.merge.failures");
  }

  /**
   * Commits the table's next rewrite, if one is due.
   *
   * @param afterRows may wait, or throw a {@link CancellationException} to give the work up
   * @return whether the table may have more
   */
  public boolean step(TableState table, Runnable afterRows) {
    Progress known = progress.get(table.uuid(), uuid -> new Progress(newPlanner.get()));
    if (known.settled.equals(table.metadataLocation()) || !PendingDeletes.of(table).isEmpty()) {
      return false;
    }
    MergePlanner.Plan plan = known.planner.next(table);
    if (!plan.groups().isEmpty()) {
      return rewrite(table, plan.groups(), known.planner, afterRows);
    }
    if (!table.isBackfilled() && !known.planner.hasFailures()) {
      edits.markBackfilled(table);
    } else if (!plan.waiting()) {
      known.settled = table.metadataLocation();
    }
    return false;
  }

  /** Whether {@link #step} has found that this state of the table will never need a rewrite. */
  boolean isSettled(TableState table) {
    Progress known = progress.getIfPresent(table.uuid());
    return known != null && known.settled.equals(table.metadataLocation());
  }

  private boolean rewrite(
      TableState table, List<List<DataFile>> groups, MergePlanner planner, Runnable afterRows) {
    DataFileRewriter rewriter = tableWriter.newRewriter(table);
    List<DataFile> removed = new ArrayList<>();
    List<DataFile> added = new ArrayList<>();
    CommitOutcome.Attempt<RuntimeException> attempt =
        () -> {
          for (List<DataFile> group : groups) {
            try {
              added.addAll(
                  rewriter.rewrite(
                      group.stream().map(Input::whole).toList(),
                      planner.outputs(group),
                      afterRows));
              removed.addAll(group);
            } catch (IOException | OutOfMemoryError e) {
              failures.increment();
              planner.noteFailed(atFault(group, e), e);
            }
          }
          return added.isEmpty()
              ? new CommitOutcome.LostRace("no file could be rewritten")
              : tableWriter.rewrite(table, new Rewrite(removed, added));
        };
    CommitOutcome outcome = CommitOutcome.of(attempt, () -> added.forEach(rewriter::discard));
    if (outcome instanceof CommitOutcome.Committed) {
      added.forEach(planner::noteMerged);
      merges.increment();
      mergedFiles.increment(removed.size());
    }
    return !added.isEmpty() && !(outcome instanceof CommitOutcome.Unknown);
  }

  /** The rest of a group is merged without a file that cannot be read. */
  private static List<DataFile> atFault(List<DataFile> group, Throwable failure) {
    return failure instanceof UnreadableFileException unreadable
        ? group.stream().filter(file -> file.location().equals(unreadable.location())).toList()
        : group;
  }
}
