package org.siglake.retention;

import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.siglake.catalog.Indexes;
import org.siglake.catalog.WalBinding;
import org.siglake.freshness.StoredTable;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.Roles;
import org.siglake.platform.SiglakeException;
import org.siglake.sql.RowFinder;
import org.siglake.table.PendingDelete;
import org.siglake.table.PendingDeletes;
import org.siglake.table.TableFiles;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Backlog;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Makes delete tasks, and tells how they stand. Thread-safe. */
@Component
@Profile(Roles.QUERY)
final class DeleteTasks {
  /** Each is repeated in every version of its table's metadata. */
  private static final int MAX_PENDING = 1000;

  private final DeleteTaskStore store;
  private final Indexes indexes;
  private final Tables tables;
  private final PendingDeletes pending;
  private final Wal wal;
  private final WalBinding binding;
  private final TableFiles files;
  private final RowFinder finder;
  private final Clock clock;

  DeleteTasks(
      DeleteTaskStore store,
      Indexes indexes,
      Tables tables,
      PendingDeletes pending,
      Wal wal,
      WalBinding binding,
      TableFiles files,
      RowFinder finder,
      Clock clock) {
    this.store = store;
    this.indexes = indexes;
    this.tables = tables;
    this.pending = pending;
    this.wal = wal;
    this.binding = binding;
    this.files = files;
    this.finder = finder;
    this.clock = clock;
  }

  DeleteTask create(TenantId tenant, DeleteRequest request) throws IOException {
    binding.require();
    Backlog backlog = wal.wholeBacklog(new Lane(tenant, request.indexId()));
    TableState table =
        indexes
            .resolve(backlog)
            .orElseThrow(() -> notFound("There is no index \"%s\".".formatted(request.indexId())));
    if (PendingDeletes.of(table).size() >= MAX_PENDING) {
      throw new SiglakeException(
          ErrorCode.UNAVAILABLE,
          "\"%s\" has %d delete tasks waiting, the most it may have. Check that a compactor is running."
              .formatted(request.indexId(), MAX_PENDING));
    }
    DeleteTask task = request.toTask(table, clock.instant());
    finder.check(new StoredTable(table, List.of(), files), task.filter());
    // The record first: a compactor looks for it as soon as the table names the task.
    store.write(tenant, task);
    if (!pending.add(table, task.taskId(), backlog.skip(Frontier.START))) {
      store.delete(tenant, task.taskId());
      throw notFound("The index \"%s\" has just been deleted.".formatted(request.indexId()));
    }
    return task;
  }

  DeleteTask get(TenantId tenant, String id) throws IOException {
    return current(tenant, read(tenant, id));
  }

  private DeleteTask current(TenantId tenant, DeleteTask task) throws IOException {
    String id = task.taskId();
    if (task.hasEnded()) {
      return task;
    }
    Optional<TableState> table =
        tables.load(tenant, task.indexId()).filter(found -> found.uuid().equals(task.tableUuid()));
    Optional<PendingDelete> progress = table.flatMap(found -> PendingDeletes.find(found, id));
    if (progress.isPresent()) {
      return task.with(progress.get());
    }
    // A task's end is recorded before its table forgets it.
    DeleteTask latest = read(tenant, id);
    if (latest.hasEnded()) {
      return latest;
    }
    return task.failed(
        table.isEmpty()
            ? "The index was deleted first. Its files hold the rows until they are purged."
            : "The request that made this task did not succeed. Send it again.");
  }

  /** Newest first. */
  List<DeleteTask> list(TenantId tenant) throws IOException {
    List<DeleteTask> tasks = new ArrayList<>();
    for (String id : store.ids(tenant)) {
      // Clean-up may have taken the record since it was listed.
      Optional<DeleteTask> task = store.read(tenant, id);
      if (task.isPresent()) {
        tasks.add(current(tenant, task.get()));
      }
    }
    tasks.sort(Comparator.comparing(DeleteTask::createdAt).reversed());
    return tasks;
  }

  private DeleteTask read(TenantId tenant, String id) throws IOException {
    return store
        .read(tenant, id)
        .orElseThrow(() -> notFound("There is no delete task \"%s\".".formatted(id)));
  }

  private static SiglakeException notFound(String message) {
    return new SiglakeException(ErrorCode.NOT_FOUND, message);
  }
}
