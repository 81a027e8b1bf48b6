package org.siglake.retention.cleanup;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.siglake.catalog.DroppedIndexes;
import org.siglake.catalog.DroppedIndexes.Inventory;
import org.siglake.catalog.Rejects;
import org.siglake.mapping.TableId;
import org.siglake.retention.RetentionSettings;
import org.siglake.retention.erasure.IndexCopies;
import org.siglake.storage.warehouse.ListedFile;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Deletes the files of tables that have left the catalog, by their inventories. Thread-safe. */
@Component
public record DroppedTables(
    Tables tables,
    DroppedIndexes inventories,
    Rejects rejects,
    RetiredFiles retired,
    Warehouse warehouse,
    IndexCopies copies,
    Wal wal,
    RetentionSettings settings,
    Clock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(DroppedTables.class);

  /**
   * A deleted index whose files are still there.
   *
   * @param due from when they may be deleted
   * @param automatic whether Siglake has dropped it, and not a user
   */
  public record Dropped(
      TableId name, String uuid, WarehouseKey folder, Instant due, boolean automatic) {}

  /**
   * Drops exactly this state of a table, and leaves its files to the clean-up. Rows that it has not
   * taken from the WAL go to the next table of its name.
   *
   * @return false if another commit came first
   */
  public boolean discard(TableState table) throws IOException {
    rejects.forward(table);
    inventories.record(table, DroppedIndexes.Reclaim.AUTOMATIC);
    wal.forgetKeys(table.lane(), table.frontier());
    return tables.drop(table, table.frontier());
  }

  /** Leaves out the inventory of a deletion that failed, and one that cannot be read. */
  public List<Dropped> list(Predicate<TenantId> tenants) throws IOException {
    List<Dropped> found = new ArrayList<>();
    for (TenantId tenant : inventories.tenants().stream().filter(tenants).toList()) {
      RecordStore folder = inventories.of(tenant);
      for (String name : folder.names()) {
        try {
          if (read(tenant, name).filter(this::hasLeftTheCatalog).isPresent()) {
            // Again: the first may have been that of a failed deletion, with an earlier time.
            read(tenant, name).ifPresent(found::add);
          }
        } catch (IOException | RuntimeException e) {
          LOG.error("Keeping the files of {}: {}", folder.location(name), e.getMessage());
        }
      }
    }
    found.sort(Comparator.comparing(Dropped::due));
    return found;
  }

  public List<ListedFile> files(Dropped table) throws IOException {
    return warehouse.list(table.folder());
  }

  public boolean isDue(Dropped table) {
    return !table.due().isAfter(clock.instant());
  }

  /**
   * Deletes the files, unless their grace still lasts. The inventory goes last, once no copy of the
   * rows is left.
   */
  public void purge(Dropped table) throws IOException {
    if (isDue(table)) {
      warehouse.deleteTable(table.folder());
      retired.removeAll(table.folder());
      rejects.forget(table.name().tenant(), table.uuid());
      if (eraseCopies(table)) {
        inventories.of(table.name().tenant()).delete(table.uuid());
      }
    }
  }

  /**
   * Deletes what a table has left outside its own folder. Rejected documents go only with an index
   * that a user has deleted, as retention never saw them.
   *
   * @return false if some have to wait
   */
  boolean eraseCopies(Dropped table) throws IOException {
    Instant dropped = table.due().minus(settings.grace());
    copies.eraseDamaged(Lane.of(table.name()), dropped);
    return table.automatic() || copies.eraseRejected(table.name(), dropped);
  }

  /** Purges each table whose grace is over, whether a user or Siglake has dropped it. */
  public void purgeDue(Predicate<TenantId> tenants) throws IOException {
    for (Dropped table : list(tenants)) {
      try {
        purge(table);
      } catch (IOException | RuntimeException e) {
        LOG.error("Cannot delete {}", table.folder(), e);
      }
    }
  }

  private Optional<Dropped> read(TenantId tenant, String uuid) throws IOException {
    return inventories
        .of(tenant)
        .read(uuid, DroppedIndexes.VERSION, Inventory.class)
        .map(inventory -> describe(tenant, inventory));
  }

  private Dropped describe(TenantId tenant, Inventory inventory) {
    WarehouseKey folder = Warehouse.tableKey(inventory.location());
    if (!folder.parent().name().equals(tenant.directoryName())
        || !folder.name().startsWith(inventory.indexId() + "-")) {
      throw new IllegalArgumentException(folder + " is no folder of that index.");
    }
    return new Dropped(
        new TableId(tenant, inventory.indexId()),
        inventory.tableUuid(),
        folder,
        Instant.parse(inventory.droppedAt()).plus(settings.grace()),
        inventory.reclaim() == DroppedIndexes.Reclaim.AUTOMATIC);
  }

  private boolean hasLeftTheCatalog(Dropped table) {
    return tables.load(table.name()).filter(live -> live.folder().equals(table.folder())).isEmpty();
  }
}
