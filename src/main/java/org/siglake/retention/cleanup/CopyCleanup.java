package org.siglake.retention.cleanup;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IORunnable;
import org.siglake.errors.Failures;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.retention.RetentionSettings;
import org.siglake.retention.deletion.DeleteTask;
import org.siglake.retention.deletion.DeleteTaskStore;
import org.siglake.retention.erasure.IndexCopies;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the copies that no running task sees to: those of deleted indexes and of expired rows,
 * and the text of a task that has failed. Thread-safe.
 */
@RoleComponent(Roles.COMPACTOR)
public final class CopyCleanup {
  private static final Logger LOG = LoggerFactory.getLogger(CopyCleanup.class);

  private final DroppedTables dropped;
  private final IndexCopies copies;
  private final Tables tables;
  private final Wal wal;
  private final DeleteTaskStore store;
  private final RetentionSettings settings;
  private final Clock clock;

  // What has been dealt with, so that it is not read again and again.
  private final Set<String> cleanTables = new HashSet<>();
  private final Set<String> cleanTasks = new HashSet<>();

  CopyCleanup(
      DroppedTables dropped,
      IndexCopies copies,
      Tables tables,
      Wal wal,
      DeleteTaskStore store,
      RetentionSettings settings,
      Clock clock) {
    this.dropped = dropped;
    this.copies = copies;
    this.tables = tables;
    this.wal = wal;
    this.store = store;
    this.settings = settings;
    this.clock = clock;
  }

  /** One failure holds up nothing else. */
  public synchronized void run() throws IOException {
    List<DroppedTables.Dropped> deleted = dropped.list(tenant -> true);
    cleanTables.retainAll(
        deleted.stream().map(DroppedTables.Dropped::uuid).collect(Collectors.toSet()));
    for (DroppedTables.Dropped table : deleted) {
      attempt(table.name(), () -> eraseCopies(table));
    }
    for (Lane lane : wal.lanes()) {
      attempt(lane, () -> expireDamaged(lane));
    }
    Set<String> listed = new HashSet<>();
    for (TenantId tenant : store.tenants()) {
      for (String id : store.idsUnchangedSince(tenant, clock.instant().minus(settings.grace()))) {
        listed.add(id);
        attempt("delete task " + id, () -> forgetQuotes(tenant, id));
      }
    }
    cleanTasks.retainAll(listed);
  }

  private void eraseCopies(DroppedTables.Dropped table) throws IOException {
    if (!cleanTables.contains(table.uuid()) && dropped.eraseCopies(table)) {
      cleanTables.add(table.uuid());
    }
  }

  private void expireDamaged(Lane lane) throws IOException {
    if (!wal.damaged().list(lane).isEmpty()) {
      Optional<Duration> period =
          tables.load(lane.table()).flatMap(table -> settings.period(table.config()));
      if (period.isPresent()) {
        copies.eraseDamaged(lane, clock.instant().minus(period.get()));
      }
    }
  }

  private void forgetQuotes(TenantId tenant, String id) throws IOException {
    Optional<DeleteTask> ended =
        cleanTasks.contains(id)
            ? Optional.empty()
            : store.current(tenant, id).filter(DeleteTask::hasEnded);
    if (ended.isPresent()) {
      if (ended.get().predicateSql() != null) {
        store.write(tenant, ended.get().withoutQuotes());
      }
      cleanTasks.add(id);
    }
  }

  private static void attempt(Object subject, IORunnable work) {
    try {
      work.run();
    } catch (IOException | RuntimeException e) {
      Failures.log(LOG, "Cannot clean up after " + subject + ", and will try again", e);
    }
  }
}
