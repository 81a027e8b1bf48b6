package org.siglake.retention.deletion;

import java.io.IOException;
import java.util.Optional;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.PendingDelete;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/** Tells how a task stands, which its record does only once it has ended. Thread-safe. */
@Component
public final class DeleteProgress {
  private final DeleteTaskStore store;
  private final Tables tables;

  DeleteProgress(DeleteTaskStore store, Tables tables) {
    this.store = store;
    this.tables = tables;
  }

  public Optional<DeleteTask> find(TenantId tenant, String id) throws IOException {
    Optional<DeleteTask> stored = store.read(tenant, id);
    if (stored.isEmpty() || stored.get().hasEnded()) {
      return stored;
    }
    DeleteTask task = stored.get();
    Optional<TableState> table =
        tables.load(tenant, task.indexId()).filter(found -> found.uuid().equals(task.tableUuid()));
    Optional<PendingDelete> progress = table.flatMap(found -> PendingDeletes.find(found, id));
    if (progress.isPresent()) {
      return Optional.of(task.with(progress.get()));
    }
    String reason =
        table.isEmpty()
            ? "The index was deleted first. All its rows go with its files."
            : "The request that made this task did not succeed. Send it again.";
    // A task's end is recorded before its table forgets it.
    return store.read(tenant, id).map(latest -> latest.hasEnded() ? latest : latest.failed(reason));
  }
}
