package org.siglake.backup;

import static java.util.Comparator.comparing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.siglake.catalog.RestoreMark;
import org.siglake.errors.SiglakeException;
import org.siglake.storage.database.Statements;
import org.siglake.storage.warehouse.ObjectStore;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.Tables;
import org.siglake.wal.Wal;
import org.siglake.wal.write.WalRecovery;
import org.springframework.stereotype.Component;

/** Puts a backup into empty storage. The catalog comes last, in one transaction. */
@Component
public record Restore(
    Wal wal,
    Warehouse warehouse,
    Tables tables,
    Statements database,
    RestoreMark mark,
    Clock clock) {

  public void run(Repository repository, Manifest backup) throws IOException {
    requireEmpty();
    mark.set();
    Relocation relocation = new Relocation(warehouse);
    for (Manifest.Entry file :
        backup.warehouse().stream()
            .sorted(comparing(entry -> Relocation.kindOf(entry.key())))
            .toList()) {
      if (Relocation.kindOf(file.key()) == Relocation.Kind.UNCHANGED) {
        warehouse.store().replace(file.key(), out -> repository.copy(file, out));
      } else {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        repository.copy(file, content);
        relocation.write(file.key(), content.toByteArray());
      }
    }
    try (ObjectStore segments =
        ObjectStore.open(wal.disk(), new WarehouseAddress.Directory(wal.root()))) {
      for (Manifest.Entry file : backup.wal()) {
        segments.replace(file.key(), out -> repository.copy(file, out));
      }
    }
    new WalRecovery(wal, clock).run();
    for (Map<String, Object> table : backup.catalog().getOrDefault(CatalogRows.TABLES, List.of())) {
      table.remove("previous_metadata_location");
      table.computeIfPresent("metadata_location", (column, location) -> relocation.moved(location));
    }
    new CatalogRows(database).write(backup.catalog());
    mark.clear();
  }

  private void requireEmpty() throws IOException {
    boolean hasFiles =
        warehouse.store().folders(WarehouseKey.ROOT).stream()
            .anyMatch(folder -> !folder.name().equals("lost+found"));
    if (hasFiles
        || !tables.versions().isEmpty()
        || tables.walIdentity().isPresent()
        || !wal.lanes().isEmpty()) {
      throw SiglakeException.invalid(
          "A restore needs a catalog, a warehouse and a WAL that no server has used, and these are not empty: %s, %s. Give new ones, as with --data-dir.",
          warehouse.location(WarehouseKey.ROOT), wal.root());
    }
  }
}
