package org.siglake.retention.deletion;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.siglake.mapping.ConfigJson;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.PendingDelete;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/** Keeps each delete task as {@code _siglake/delete-tasks/TENANT/ID.json}. Thread-safe. */
@Component
public record DeleteTaskStore(RecordStore records, Tables tables) {
  private static final int VERSION = 2;
  private static final Pattern ID = Pattern.compile("[0-9a-f-]{36}(-[0-9]+)?");

  record Stored(int version, DeleteTask task) {}

  public Optional<DeleteTask> read(TenantId tenant, String id) throws IOException {
    return ID.matcher(id).matches()
        ? of(tenant).read(id, VERSION, Stored.class).map(Stored::task)
        : Optional.empty();
  }

  /** A task as it stands now, which its record tells only once it has ended. */
  public Optional<DeleteTask> current(TenantId tenant, String id) throws IOException {
    Optional<DeleteTask> stored = read(tenant, id);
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
    return read(tenant, id).map(latest -> latest.hasEnded() ? latest : latest.failed(reason));
  }

  List<String> ids(TenantId tenant) throws IOException {
    return of(tenant).names();
  }

  public List<TenantId> tenants() throws IOException {
    return records.folder(RecordStore.DELETE_TASKS).tenants();
  }

  public List<String> idsUnchangedSince(TenantId tenant, Instant time) throws IOException {
    return of(tenant).namesUnchangedSince(time);
  }

  public void write(TenantId tenant, DeleteTask task) throws IOException {
    of(tenant).write(task.taskId(), ConfigJson.write(new Stored(VERSION, task)));
  }

  public void delete(TenantId tenant, String id) throws IOException {
    of(tenant).delete(id);
  }

  private RecordStore of(TenantId tenant) {
    return records.folder(RecordStore.DELETE_TASKS).of(tenant);
  }
}
