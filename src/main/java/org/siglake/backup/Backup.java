package org.siglake.backup;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterable;
import org.siglake.catalog.Rejects;
import org.siglake.catalog.WalBinding;
import org.siglake.errors.ErrorCode;
import org.siglake.storage.database.Statements;
import org.siglake.storage.warehouse.ListedFile;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.Tables;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Makes a backup while the servers run. The catalog is read first, as of one moment. The WAL then
 * has every row that those tables lack, and the grace keeps their files. An attempt that clean-up
 * overtakes begins again, and keeps what it has copied.
 */
@Component
public record Backup(
    Wal wal,
    WalBinding binding,
    Warehouse warehouse,
    Tables tables,
    Statements database,
    Clock clock) {
  private static final int ATTEMPTS = 10;
  private static final WarehouseKey RECORDS = WarehouseKey.ROOT.child("_siglake");

  public Manifest writeTo(Repository repository) throws IOException {
    binding.require();
    Copier copier = new Copier(repository);
    for (int attempt = 1; ; attempt++) {
      try {
        Manifest manifest = attempt(copier);
        repository.write(manifest);
        return manifest;
      } catch (Overtaken e) {
        if (attempt == ATTEMPTS) {
          throw ErrorCode.CONTENDED.error(
              "No backup was made in %d attempts. %s. Run \"siglake check\", and then this again.",
              ATTEMPTS, e.getMessage());
        }
      }
    }
  }

  private Manifest attempt(Copier copier) throws IOException {
    Instant time = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    Map<Lane, Frontier> frontiers = Maps.toMap(wal.lanes(), tables::frontier);
    // A task that was recorded as done must not meet a table that still has its rows.
    Set<Manifest.Entry> files = new LinkedHashSet<>(records("delete-tasks", copier));
    Map<String, List<Map<String, Object>>> catalog = new CatalogRows(database).read();
    if (!files.equals(Set.copyOf(records("delete-tasks", copier)))) {
      throw new Overtaken("A delete task went on");
    }
    List<Manifest.Entry> segments = new WalCopy(wal, frontiers, copier).run();
    for (Map<String, Object> table : catalog.getOrDefault(CatalogRows.TABLES, List.of())) {
      files.addAll(copyTable(String.valueOf(table.get("metadata_location")), copier));
    }
    files.addAll(records("config", copier));
    files.addAll(records("changes", copier));
    return new Manifest(Manifest.VERSION, time, catalog, segments, List.copyOf(files));
  }

  /** The files of all its snapshots. Reading the metadata verifies it. */
  private List<Manifest.Entry> copyTable(String location, Copier copier) throws IOException {
    Set<WarehouseKey> needed = new LinkedHashSet<>();
    List<Manifest.Entry> copied = new ArrayList<>();
    try {
      TableMetadata table = TableMetadataParser.read(warehouse, location);
      needed.add(Warehouse.fileKey(location));
      for (Snapshot snapshot : table.snapshots()) {
        needed.add(Warehouse.fileKey(snapshot.manifestListLocation()));
        for (ManifestFile manifest : snapshot.allManifests(warehouse)) {
          if (needed.add(Warehouse.fileKey(manifest.path()))) {
            try (CloseableIterable<String> paths =
                ManifestFiles.readPaths(manifest, warehouse, table.specsById())) {
              paths.forEach(path -> needed.add(Warehouse.fileKey(path)));
            }
          }
        }
      }
      // Rejected documents on their way to their table. They are gone once it has let go of them.
      for (JsonNode file :
          JsonMapper.shared()
              .readTree(table.property(Rejects.FILES, "[]"))
              .findValues("file-path")) {
        copyOnce(Warehouse.fileKey(file.asString()), copier).ifPresent(copied::add);
      }
    } catch (NotFoundException e) {
      throw new Overtaken(String.valueOf(e.getMessage()).replaceFirst("\\. \"siglake.*", ""));
    }
    for (WarehouseKey file : needed) {
      copied.add(
          copyOnce(file, copier)
              .orElseThrow(() -> new Overtaken("The file " + file + " is missing")));
    }
    return copied;
  }

  private Optional<Manifest.Entry> copyOnce(WarehouseKey file, Copier copier) throws IOException {
    return copier.copyOnce(file.toString(), () -> warehouse.store().open(file));
  }

  private List<Manifest.Entry> records(String folder, Copier copier) throws IOException {
    List<Manifest.Entry> entries = new ArrayList<>();
    for (ListedFile file : warehouse.list(RECORDS.child(folder))) {
      if (!file.key().name().startsWith(".")) {
        copier
            .copy(file.key().toString(), () -> warehouse.store().open(file.key()))
            .ifPresent(entries::add);
      }
    }
    return entries;
  }
}
