package org.siglake.retention.deletion;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.siglake.errors.ErrorCode;
import org.siglake.mapping.IndexId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.retention.erasure.CopySearches;
import org.siglake.table.TableState;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.tenancy.TenantId;

/** Makes delete tasks, and tells how they stand. Thread-safe. */
@RoleComponent(Roles.QUERY)
public record DeleteTasks(
    DeleteTargets targets, DeleteTaskStore store, PendingDeletes pending, CopySearches copies) {
  /** Each is repeated in every version of its table's metadata. */
  private static final int MAX_PENDING = 1000;

  /** Makes a task for each table of the request. */
  public List<DeleteTask> create(TenantId tenant, DeleteRequest request) throws IOException {
    List<DeleteTargets.Target> all = targets.of(tenant, request);
    all.forEach(target -> requireRoom(target.table()));
    List<DeleteTask> tasks = new ArrayList<>(all.stream().map(DeleteTargets.Target::task).toList());
    // The values are the same for every index, so one task sees to the audit.
    Long auditRows = copies.countAuditRows(all.get(0).table(), tasks.get(0).filter());
    boolean eraseAudit =
        request.eraseAudit() && !tasks.get(0).indexId().equals(IndexId.QUERY_AUDIT);
    tasks.set(0, tasks.get(0).with(new DeleteTask.Copies(eraseAudit, auditRows, 0, 0)));

    // All the records first: a compactor looks for one as soon as its table names the task, and a
    // request that breaks off must show the indexes that it has missed.
    for (DeleteTask task : tasks) {
      store.write(tenant, task);
    }
    int added = 0;
    for (DeleteTargets.Target target : all) {
      added += pending.add(target.table(), target.task().taskId(), target.fence()) ? 1 : 0;
    }
    if (added == 0) {
      for (DeleteTask task : tasks) {
        store.delete(tenant, task.taskId());
      }
      throw ErrorCode.NOT_FOUND.error("The index \"%s\" has just been deleted.", request.indexId());
    }
    return tasks;
  }

  /** The tasks of one request. */
  List<DeleteTask> get(TenantId tenant, String requestId) throws IOException {
    List<DeleteTask> tasks = find(tenant, List.of(requestId));
    if (tasks.isEmpty()) {
      tasks =
          find(
              tenant,
              store.ids(tenant).stream().filter(id -> id.startsWith(requestId + "-")).toList());
    }
    if (tasks.isEmpty() || !tasks.get(0).requestId().equals(requestId)) {
      throw ErrorCode.NOT_FOUND.error("There is no delete task \"%s\".", requestId);
    }
    return tasks;
  }

  /** Newest first. */
  public List<DeleteTask> list(TenantId tenant) throws IOException {
    return find(tenant, store.ids(tenant)).stream()
        .sorted(Comparator.comparing(DeleteTask::createdAt).reversed())
        .toList();
  }

  /** Clean-up may have taken a record since it was listed. */
  private List<DeleteTask> find(TenantId tenant, List<String> ids) throws IOException {
    List<DeleteTask> tasks = new ArrayList<>();
    for (String id : ids) {
      store.current(tenant, id).ifPresent(tasks::add);
    }
    return tasks;
  }

  private static void requireRoom(TableState table) {
    if (PendingDeletes.of(table).size() >= MAX_PENDING) {
      throw ErrorCode.OVERLOADED.error(
          "\"%s\" has %d delete tasks waiting, the most it may have. Check that a compactor is running.",
          table.id(), MAX_PENDING);
    }
  }
}
