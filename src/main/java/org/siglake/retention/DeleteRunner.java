package org.siglake.retention;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.Failures;
import org.siglake.platform.Roles;
import org.siglake.platform.SiglakeException;
import org.siglake.table.PendingDelete;
import org.siglake.table.PendingDeletes;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * Runs the delete tasks of all tables, a few files of each in turn. Progress is committed with the
 * files, so any compactor can take a task up where another has left it. Thread-safe.
 */
@Component
@Profile(Roles.COMPACTOR)
public final class DeleteRunner {
  private static final Logger LOG = LoggerFactory.getLogger(DeleteRunner.class);
  private static final int MAX_FAILURES = 10;

  private final Agenda agenda;
  private final PendingDeletes pending;
  private final DeleteFences fences;
  private final DeleteTaskStore store;
  private final RowEraser eraser;
  private final TableEdits edits;
  private final Counter deletedRows;
  private final Cache<String, Attempt> attempts =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofDays(1)).build();
  private boolean progressed;

  /** What this process knows of a task. To lose it costs only a second search. */
  private static final class Attempt {
    final Set<String> cleanFiles = new HashSet<>();
    int failures;
  }

  DeleteRunner(
      Agenda.Factory agendas,
      PendingDeletes pending,
      DeleteFences fences,
      DeleteTaskStore store,
      RowEraser eraser,
      TableEdits edits) {
    this.agenda = agendas.named("delete task");
    this.pending = pending;
    this.fences = fences;
    this.store = store;
    this.eraser = eraser;
    this.edits = edits;
    this.deletedRows = agendas.metrics().counter("siglake.delete.tasks.deleted.rows");
  }

  /**
   * Works until every task has ended or waits for the drain.
   *
   * @return false if a task was held up, for a reason that has been logged
   */
  public synchronized boolean runAll() {
    boolean succeeded = true;
    try {
      do {
        progressed = false;
        succeeded &= agenda.pass(lane -> true, this::visit);
      } while (progressed);
    } finally {
      eraser.rest();
    }
    return succeeded;
  }

  void stop() {
    agenda.stop();
  }

  private Agenda.Next visit(TableState seen) throws IOException {
    if (PendingDeletes.of(seen).isEmpty()) {
      return Agenda.Next.onChangeOrAt(Agenda.NEVER);
    }
    TableState table = fences.pinReady(seen);
    Optional<PendingDelete> first =
        PendingDeletes.of(table).stream().findFirst().filter(task -> task.sequence() != null);
    if (first.isPresent()) {
      advance(table, first.get());
      progressed = true;
    }
    return Agenda.Next.onChangeOrAt(Instant.MIN);
  }

  private void advance(TableState table, PendingDelete progress) throws IOException {
    Optional<DeleteTask> task = store.read(table.tenant(), progress.taskId());
    if (task.isEmpty() || task.get().hasEnded()) {
      if (task.isPresent()) {
        // Whoever recorded the end may have failed to sync it, and the table is about to forget.
        store.write(table.tenant(), task.get());
      }
      pending.abandon(table, progress);
      return;
    }
    Attempt attempt = attempts.get(progress.taskId(), id -> new Attempt());
    try {
      OptionalLong rows =
          eraser.eraseSome(table, progress, task.get().filter(), attempt.cleanFiles);
      rows.ifPresent(deletedRows::increment);
      if (rows.isEmpty()) {
        finish(table, progress, task.get().with(progress));
      }
      attempt.failures = 0;
    } catch (IOException | RuntimeException e) {
      boolean ownFault =
          e instanceof SiglakeException known && known.code() == ErrorCode.INVALID_INPUT;
      if (!ownFault && (agenda.isStopped() || ++attempt.failures < MAX_FAILURES)) {
        throw e;
      }
      fail(table, task.get(), Failures.explain(e).getMessage());
    }
  }

  private void finish(TableState table, PendingDelete progress, DeleteTask task)
      throws IOException {
    if (progress.filesRewritten() > 0) {
      eraser.eraseTraces(table);
    }
    DeleteTask ended = fences.missedRows(table, progress).map(task::failed).orElseGet(task::done);
    store.write(table.tenant(), ended);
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
    Optional<PendingDelete> progress =
        edits.reload(seen).flatMap(table -> PendingDeletes.find(table, task.taskId()));
    if (progress.isPresent()) {
      store.write(seen.tenant(), task.with(progress.get()).failed(reason));
      pending.abandon(seen, progress.get());
      LOG.warn("Delete task {} of {} has failed; its record says why", task.taskId(), seen.lane());
    }
    attempts.invalidate(task.taskId());
  }
}
