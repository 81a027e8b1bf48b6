package org.siglake.retention.deletion;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.siglake.mapping.ConfigJson;
import org.siglake.retention.StoredJson;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/** Keeps each delete task as {@code _siglake/delete-tasks/TENANT/ID.json}. Thread-safe. */
@Component
public final class DeleteTaskStore {
  private static final int VERSION = 2;
  private static final Pattern ID = Pattern.compile("[0-9a-f-]{36}(-[0-9]+)?");

  private final RecordStore records;

  record Stored(int version, DeleteTask task) {}

  DeleteTaskStore(RecordStore records) {
    this.records = records.folder("delete-tasks");
  }

  public Optional<DeleteTask> read(TenantId tenant, String id) throws IOException {
    return ID.matcher(id).matches()
        ? StoredJson.read(folder(tenant), id, VERSION, Stored.class).map(Stored::task)
        : Optional.empty();
  }

  List<String> ids(TenantId tenant) throws IOException {
    return folder(tenant).names();
  }

  public List<TenantId> tenants() throws IOException {
    return records.folders().stream().flatMap(name -> TenantId.ofDirectory(name).stream()).toList();
  }

  public List<String> idsUnchangedSince(TenantId tenant, Instant time) throws IOException {
    return folder(tenant).namesUnchangedSince(time);
  }

  public void write(TenantId tenant, DeleteTask task) throws IOException {
    folder(tenant).write(task.taskId(), ConfigJson.write(new Stored(VERSION, task)));
  }

  public void delete(TenantId tenant, String id) throws IOException {
    folder(tenant).delete(id);
  }

  private RecordStore folder(TenantId tenant) {
    return records.folder(tenant.directoryName());
  }
}
