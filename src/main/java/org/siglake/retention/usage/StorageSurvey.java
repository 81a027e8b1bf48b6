package org.siglake.retention.usage;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.Failures;
import org.siglake.mapping.TableId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.retention.RetentionSettings;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.retention.usage.StorageReport.Place;
import org.siglake.storage.StorageSettings;
import org.siglake.storage.warehouse.ListedFile;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.Tables;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Wal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.unit.DataSize;

/** Lists every stored file, and counts each once. Thread-safe: one survey runs at a time. */
@RoleComponent(Roles.QUERY)
record StorageSurvey(
    StorageSettings storage,
    RetentionSettings retention,
    Wal wal,
    Warehouse warehouse,
    Tables tables,
    TableFiles files,
    DroppedTables dropped) {
  private static final Logger LOG = LoggerFactory.getLogger(StorageSurvey.class);

  synchronized StorageReport report(TenantId caller) throws IOException {
    WarehouseParts parts = warehouseParts();
    LocalLayout layout = new LocalLayout(storage, wal.root(), parts);
    Ledger ledger = new Ledger(caller);
    Place directory = walk(layout.dataDirectory(), layout, ledger);
    List<Place> elsewhere = new ArrayList<>();
    for (Path path : layout.elsewhere()) {
      elsewhere.add(walk(path, layout, ledger));
    }
    if (storage.warehouse() instanceof WarehouseAddress.S3 bucket) {
      for (ListedFile file : warehouse.list(WarehouseKey.ROOT)) {
        ledger.add(parts.of(file.key()), file.bytes());
      }
      elsewhere.add(ledger.endPlace(bucket.uri().toString()));
    }
    DataSize limit = retention.maxStoredBytes();
    return new StorageReport(
        directory, elsewhere, ledger.tables(), limit == null ? null : limit.toBytes());
  }

  private WarehouseParts warehouseParts() throws IOException {
    WarehouseParts parts = new WarehouseParts();
    for (TableId name : tables.versions().keySet()) {
      try {
        tables.load(name).ifPresent(table -> parts.addLive(table, files.list(table)));
      } catch (RuntimeException e) {
        Failures.throwIfOutage(e);
        // Only the log may say this, as the table may be another tenant's.
        LOG.warn("Cannot read {}, so its files count as \"other\": {}", name, e.getMessage());
      }
    }
    dropped.list(tenant -> true).forEach(parts::addDeleted);
    return parts;
  }

  /** Passes over links, and over files that vanish or are closed to us, as in lost+found. */
  private static Place walk(Path root, LocalLayout layout, Ledger ledger) throws IOException {
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            boolean counted = folder.equals(layout.dataDirectory()) && !folder.equals(root);
            return counted ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile()) {
              ledger.add(layout.of(file), attributes.size());
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure) {
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure) {
            return FileVisitResult.CONTINUE;
          }
        });
    return ledger.endPlace(root.toString());
  }
}
