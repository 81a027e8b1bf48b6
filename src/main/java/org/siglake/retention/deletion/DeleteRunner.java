package org.siglake.retention.deletion;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.freshness.StoredTable;
import org.siglake.mapping.DocMapping;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.retention.erasure.RowEraser;
import org.siglake.retention.erasure.RowSearch;
import org.siglake.sql.RowFinder;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.commit.PendingDelete;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.table.files.TableFiles;
import org.siglake.upkeep.TableJob.Next;
import org.siglake.upkeep.TableJobRunner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the delete tasks of all tables, a few files of each in turn. Progress is committed with the
 * files, so any compactor can take a task up where another has left it. Thread-safe.
 */
@RoleComponent(Roles.COMPACTOR)
public final class DeleteRunner {
  private static final Logger LOG = LoggerFactory.getLogger(DeleteRunner.class);
  private static final int MAX_FAILURES = 10;
  private static final String OTHER_MEANING =
      "This task was made by a release that read names, searches and bounds otherwise, and it might"
          + " delete rows that were not meant. It has deleted no more. Check it with dry_run, and"
          + " make it again.";

  private final TableJobRunner runner;
  private final PendingDeletes pending;
  private final DeleteFences fences;
  private final DeleteTaskStore store;
  private final RowEraser eraser;
  private final RowFinder finder;
  private final TableFiles files;
  private final DeleteCopies copies;
  private final TableEdits edits;
  private final Counter deletedRows;
  private final Cache<String, Attempt> attempts =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofDays(1)).build();
  private boolean progressed;

  /** What this process knows of a task. To lose it costs only a second search. */
  private static final class Attempt {
    final Set<String> cleanFiles = new HashSet<>();
    boolean meaningIsChecked;
    boolean tableIsClean;
    int failures;
  }

  DeleteRunner(
      TableJobRunner.Factory runners,
      PendingDeletes pending,
      DeleteFences fences,
      DeleteTaskStore store,
      RowEraser eraser,
      RowFinder finder,
      TableFiles files,
      DeleteCopies copies,
      TableEdits edits) {
    this.runner = runners.named("delete task");
    this.pending = pending;
    this.fences = fences;
    this.store = store;
    this.eraser = eraser;
    this.finder = finder;
    this.files = files;
    this.copies = copies;
    this.edits = edits;
    this.deletedRows = runners.metrics().counter("siglake.delete.tasks.deleted.rows");
  }

  /**
   * Works until every task has ended or has to wait, as for the drain.
   *
   * @return false if a task was held up, for a reason that has been logged
   */
  public synchronized boolean runAll() {
    boolean succeeded = true;
    try {
      do {
        progressed = false;
        succeeded &= runner.pass(id -> true, this::visit);
      } while (progressed);
    } finally {
      finder.close();
    }
    return succeeded;
  }

  private Next visit(TableState seen) throws IOException {
    if (PendingDeletes.of(seen).isEmpty()) {
      return Next.ON_CHANGE;
    }
    TableState table = fences.pinReady(seen);
    Optional<PendingDelete> first =
        PendingDeletes.of(table).stream().findFirst().filter(task -> task.sequence() != null);
    if (first.isPresent()) {
      progressed |= advance(table, first.get());
    }
    return Next.AT_ONCE;
  }

  /** Returns false if the task has to wait. */
  private boolean advance(TableState table, PendingDelete progress) throws IOException {
    Optional<DeleteTask> task = store.read(table.tenant(), progress.taskId());
    if (task.isEmpty() || task.get().hasEnded()) {
      if (task.isPresent()) {
        // Whoever recorded the end may have failed to sync it, and the table is about to forget.
        store.write(table.tenant(), task.get());
        copies.forgetCounts(table.tenant(), task.get());
      }
      pending.abandon(table, progress);
      return true;
    }
    Attempt attempt = attempts.get(progress.taskId(), id -> new Attempt());
    try {
      boolean worked = step(table, progress, task.get(), attempt);
      attempt.failures = 0;
      return worked;
    } catch (IOException | RuntimeException e) {
      boolean ownFault =
          e instanceof SiglakeException known && known.code() == ErrorCode.INVALID_INPUT;
      if (!ownFault && (runner.isStopped() || ++attempt.failures < MAX_FAILURES)) {
        throw e;
      }
      String reason = Failures.explain(e).getMessage();
      fail(table, task.get(), ownFault ? DeleteTask.PREDICATE_FAILED + " " + reason : reason);
      return true;
    }
  }

  private boolean step(TableState table, PendingDelete progress, DeleteTask task, Attempt attempt)
      throws IOException {
    if (task.copies() == null && !attempt.meaningIsChecked && !keepsItsMeaning(table, task)) {
      fail(table, task, OTHER_MEANING);
      return true;
    }
    attempt.meaningIsChecked = true;
    if (!attempt.tableIsClean) {
      RowSearch search = new RowSearch.Matching(finder, task.filter());
      OptionalLong rows = eraser.eraseSome(table, progress, search, attempt.cleanFiles);
      if (rows.isPresent()) {
        deletedRows.increment((double) rows.getAsLong());
        return true;
      }
      attempt.tableIsClean = true;
    }
    DeleteCopies.Step step = copies.eraseSome(table, progress, task, attempt.cleanFiles);
    if (step == DeleteCopies.Step.NOTHING_LEFT) {
      finish(table, progress, task);
    }
    return step != DeleteCopies.Step.WAITING;
  }

  /** Version 1 read the predicate as a query's, and rounded each bound to a microsecond. */
  private boolean keepsItsMeaning(TableState table, DeleteTask task) {
    boolean hasNanos = table.config().docMapping().sortColumns().contains(DocMapping.TIMESTAMP_NS);
    return Stream.of(task.startTs(), task.endTs())
            .filter(Objects::nonNull)
            .noneMatch(
                bound ->
                    DeleteBounds.mayBeMisread(bound)
                        || (hasNanos && bound.truncatedTo(ChronoUnit.MICROS).isBefore(bound)))
        && finder.isSameAsReleased(new StoredTable(table, files.list(table), files), task.filter());
  }

  private void finish(TableState table, PendingDelete progress, DeleteTask stored)
      throws IOException {
    copies.eraseDamaged(table);
    DeleteTask task = copies.settle(table, stored.with(progress));
    DeleteTask ended = fences.missedRows(table, progress).map(task::failed).orElseGet(task::done);
    // A rival may have ended it and dropped the counts of its copies since this state was read.
    if (store.read(table.tenant(), task.taskId()).filter(DeleteTask::hasEnded).isPresent()) {
      return;
    }
    store.write(table.tenant(), ended);
    copies.forgetCounts(table.tenant(), ended);
    pending.finish(table, progress);
    attempts.invalidate(task.taskId());
    LOG.info(
        "Delete task {} of {} is {}: {} rows",
        task.taskId(),
        table.lane(),
        ended.state(),
        task.rowsDeleted());
  }

  private void fail(TableState seen, DeleteTask task, String reason) throws IOException {
    Optional<TableState> table = edits.reload(seen);
    Optional<PendingDelete> progress =
        table.flatMap(now -> PendingDeletes.find(now, task.taskId()));
    if (progress.isPresent()) {
      DeleteTask counted = settleIfPossible(table.orElseThrow(), task.with(progress.get()));
      store.write(seen.tenant(), counted.failed(reason));
      copies.forgetCounts(seen.tenant(), counted);
      pending.abandon(seen, progress.get());
      LOG.warn("Delete task {} of {} has failed; its record says why", task.taskId(), seen.lane());
    }
    attempts.invalidate(task.taskId());
  }

  /** What has made the task fail may stand in the way of this too. */
  private DeleteTask settleIfPossible(TableState table, DeleteTask task) {
    try {
      return copies.settle(table, task);
    } catch (IOException | RuntimeException e) {
      Failures.log(LOG, "Cannot tidy up after delete task " + task.taskId(), e);
      return task;
    }
  }
}
