package org.siglake.cli.storage;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.siglake.backup.Repository;
import org.siglake.changes.ChangeLog;
import org.siglake.cli.server.Server;
import org.siglake.cli.server.ServerCommand;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexId;
import org.siglake.settings.InvalidSettingException;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.StorageSettings;
import org.siglake.storage.database.CatalogAddress;
import org.siglake.storage.warehouse.ObjectStore;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.siglake.tenancy.TenantId;
import org.springframework.context.ApplicationContext;

/**
 * A command that works on what is stored, with no role and no port. It may run beside the servers.
 */
abstract class StorageCommand extends ServerCommand {
  @Override
  public final Set<String> roles() {
    return Set.of();
  }

  @Override
  protected final boolean listens() {
    return false;
  }

  /** Whether it may run before any server has made the storage. */
  boolean createsStorage() {
    return false;
  }

  final Server open() {
    if (!createsStorage()) {
      requireStorage();
    }
    return Server.start(this);
  }

  /** A server would make what is not there, and an empty store would pass for a sound one. */
  private void requireStorage() {
    StorageSettings settings = settings(StorageSettings.class);
    if (settings.catalog() instanceof CatalogAddress.Sqlite catalog
        && !Files.exists(catalog.file())) {
      throw absent("catalog", catalog.file());
    }
    if (settings.warehouse() instanceof WarehouseAddress.Directory warehouse
        && !Files.exists(warehouse.path())) {
      throw absent("warehouse", warehouse.path());
    }
  }

  final Repository openRepository(String place) throws IOException {
    return new Repository(
        ObjectStore.open(new LocalDisk(), settings(StorageSettings.class).addressOf(place)));
  }

  /** What ended the command, as an error for its user. */
  final SiglakeException stopped(Exception cause) {
    Throwables.throwIfInstanceOf(cause, InvalidSettingException.class);
    return cause instanceof SiglakeException explained
        ? explained
        : Failures.outage(cause)
            .orElseGet(
                () -> ErrorCode.INTERNAL.error(cause, "The " + spec.name() + " stopped: " + cause));
  }

  /** Changes a table, and leaves a record of who did. */
  final <T> T record(
      ApplicationContext beans, TenantId tenant, IndexId table, ChangeLog.Work<T> work)
      throws IOException {
    return beans.getBean(ChangeLog.class).recordCommand(tenant, spec.name(), table.value(), work);
  }

  private static SiglakeException absent(String what, Path path) {
    return SiglakeException.invalid(
        "There is no %s at %s. Give the servers' storage flags, or restore a backup.", what, path);
  }
}
