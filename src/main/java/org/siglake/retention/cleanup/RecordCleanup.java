package org.siglake.retention.cleanup;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import org.siglake.retention.RetentionSettings;
import org.siglake.retention.deletion.DeleteTask;
import org.siglake.retention.deletion.DeleteTaskStore;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.table.Tables;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/** Deletes the records of old delete tasks, and the drafts of any record. Thread-safe. */
@Component
public record RecordCleanup(
    RecordStore records,
    DeleteTaskStore tasks,
    Tables tables,
    RetentionSettings settings,
    Clock clock) {
  private static final Duration TASK_RETENTION = Duration.ofDays(90);

  public void run() throws IOException {
    // The draft of a delete task holds its predicate, which may be the very text that was to go.
    records.deleteDrafts(clock.instant().minus(settings.grace()));
    for (TenantId tenant : tasks.tenants()) {
      for (String id : tasks.idsUnchangedSince(tenant, clock.instant().minus(TASK_RETENTION))) {
        if (tasks.read(tenant, id).filter(task -> isOver(tenant, task)).isPresent()) {
          tasks.delete(tenant, id);
        }
      }
    }
  }

  /** The table knows, as a record stays pending if its request failed or its index was deleted. */
  private boolean isOver(TenantId tenant, DeleteTask task) {
    return tables
        .load(tenant, task.indexId())
        .flatMap(table -> PendingDeletes.find(table, task.taskId()))
        .isEmpty();
  }
}
