package org.siglake.retention.deletion;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.siglake.catalog.Rejects;
import org.siglake.mapping.IndexId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.retention.erasure.CopySearches;
import org.siglake.retention.erasure.IndexCopies;
import org.siglake.retention.erasure.RowEraser;
import org.siglake.retention.erasure.RowSearch;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.PendingDelete;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.tenancy.TenantId;

/** Deletes the copies of a task's rows, once its own table has none of them. Thread-safe. */
@RoleComponent(Roles.COMPACTOR)
record DeleteCopies(
    Tables tables,
    TableEdits edits,
    Rejects rejects,
    DeleteFences fences,
    CopySearches searches,
    RowEraser eraser,
    IndexCopies indexCopies) {

  /** What came of a step. */
  enum Step {
    WORKED,
    WAITING,
    NOTHING_LEFT
  }

  /** Takes one step. {@code clean} is as in {@link RowEraser#eraseSome}. */
  Step eraseSome(TableState table, PendingDelete progress, DeleteTask task, Set<String> clean)
      throws IOException {
    Step step = Step.NOTHING_LEFT;
    if (!table.id().isSystemTable()) {
      rejects.forward(table);
      RowSearch rejected = searches.rejectedDocuments(table, task.filter());
      step = eraseSome(table.tenant(), IndexId.REJECTED_DOCUMENTS, task, rejected, clean);
    }
    if (step == Step.NOTHING_LEFT && task.copiesOrNone().eraseAudit()) {
      if (!fences.auditIsComplete(table.tenant()).isAfter(task.createdAt())) {
        return Step.WAITING;
      }
      Optional<RowSearch> quoting = searches.auditRows(table, task.filter());
      if (quoting.isPresent()) {
        step = eraseSome(table.tenant(), IndexId.QUERY_AUDIT, task, quoting.get(), clean);
      }
    }
    return step == Step.NOTHING_LEFT && fences.dividesDamagedSegment(table, progress)
        ? Step.WAITING
        : step;
  }

  /** Leaves no trace of what has been deleted so far, and returns the task with its counts. */
  DeleteTask settle(TableState table, DeleteTask task) throws IOException {
    if (task.filesRewritten() > 0) {
      eraser.eraseTraces(table);
    }
    DeleteTask.Copies asked = task.copiesOrNone();
    return task.with(
        new DeleteTask.Copies(
            asked.eraseAudit(),
            asked.auditRows(),
            asked.eraseAudit() ? settle(table.tenant(), IndexId.QUERY_AUDIT, task) : 0,
            settle(table.tenant(), IndexId.REJECTED_DOCUMENTS, task)));
  }

  /** No predicate can be applied to the unreadable part of a segment, so all of it goes. */
  void eraseDamaged(TableState table) throws IOException {
    indexCopies.eraseDamaged(table.lane(), Instant.MAX);
  }

  /** Call it once the task's end is recorded. */
  void forgetCounts(TenantId tenant, DeleteTask ended) {
    if (ended.copiesOrNone().rejectedDocumentsDeleted() > 0) {
      forgetCount(tenant, IndexId.REJECTED_DOCUMENTS, ended);
    }
    if (ended.copiesOrNone().auditRowsDeleted() > 0) {
      forgetCount(tenant, IndexId.QUERY_AUDIT, ended);
    }
  }

  private void forgetCount(TenantId tenant, IndexId name, DeleteTask task) {
    tables
        .load(tenant, name)
        .ifPresent(table -> edits.forgetWatermarks(table, List.of(counter(task.taskId()))));
  }

  private Step eraseSome(
      TenantId tenant, IndexId name, DeleteTask task, RowSearch search, Set<String> clean)
      throws IOException {
    Optional<TableState> table = tables.load(tenant, name);
    if (table.isEmpty()) {
      return Step.NOTHING_LEFT;
    }
    if (!PendingDeletes.of(table.get()).isEmpty()) {
      return Step.WAITING;
    }
    return eraser.eraseSomeCopies(table.get(), counter(task.taskId()), search, clean).isPresent()
        ? Step.WORKED
        : Step.NOTHING_LEFT;
  }

  private long settle(TenantId tenant, IndexId name, DeleteTask task) throws IOException {
    Optional<TableState> table = tables.load(tenant, name);
    long rows = table.map(found -> found.watermark(counter(task.taskId()))).orElse(0L);
    if (rows > 0) {
      eraser.eraseTraces(table.orElseThrow());
    }
    return rows;
  }

  private static String counter(String taskId) {
    return "copies-" + taskId;
  }
}
