package org.siglake.backup;

import com.google.common.collect.Maps;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.siglake.catalog.Rejects;
import org.siglake.catalog.RestoreMark;
import org.siglake.catalog.WalBinding;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.storage.database.Statements;
import org.siglake.storage.warehouse.ListedFile;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.Tables;
import org.siglake.table.files.TableHistory;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Makes a backup while the servers run. The catalog is read first, as of one moment, and the
 * metadata files that it names at once, as a busy table soon deletes those. The WAL then has every
 * row that those tables lack, and the grace keeps the files of their current snapshots. An attempt
 * that clean-up overtakes begins again, and keeps what it has copied.
 */
@Component
public record Backup(
    Wal wal,
    WalBinding binding,
    RestoreMark mark,
    Warehouse warehouse,
    Tables tables,
    TableHistory history,
    Statements database,
    Clock clock) {
  private static final int ATTEMPTS = 10;

  /** Adds a backup, and then deletes all but so many, if a number is given. */
  public Manifest writeTo(Repository repository, OptionalInt keep) throws IOException {
    binding.require();
    mark.requireNone();
    wal.createRoot();
    // Or one could delete the objects that another is about to name.
    Closeable lock =
        wal.disk()
            .tryLock(wal.root().resolve("backup.lock"))
            .orElseThrow(
                () -> ErrorCode.CONTENDED.error("Another backup of this data is running."));
    try (lock) {
      Optional<Manifest> previous = repository.newest();
      if (previous.isPresent()) {
        requireSameStore(previous.get(), repository);
      }
      Manifest manifest = attempts(new Copier(repository, previous));
      repository.write(manifest);
      if (keep.isPresent()) {
        repository.keep(keep.getAsInt(), manifest);
      }
      return manifest;
    }
  }

  /** A backup of the wrong data, or of none, would become the newest and push the good ones out. */
  private void requireSameStore(Manifest previous, Repository repository) {
    Optional<String> theirs = CatalogRows.walIdentity(previous.catalog());
    if (theirs.isPresent() && !theirs.equals(tables.walIdentity())) {
      throw SiglakeException.invalid(
          "%s holds the backups of other data than that of the WAL %s. Check the storage flags, or back up to a new place.",
          repository, wal.root());
    }
  }

  private Manifest attempts(Copier copier) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return attempt(copier);
      } catch (Overtaken | NotFoundException e) {
        if (attempt == ATTEMPTS) {
          throw ErrorCode.CONTENDED.error(
              "No backup was made in %d attempts. %s. Run \"siglake check\", and then this again.",
              ATTEMPTS, String.valueOf(e.getMessage()).replaceFirst("\\. \"siglake.*", ""));
        }
      }
    }
  }

  private Manifest attempt(Copier copier) throws IOException {
    Instant time = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    Map<Lane, Frontier> frontiers = Maps.toMap(wal.lanes(), tables::frontier);
    // A task that was recorded as done must not meet a table that still has its rows.
    Set<Manifest.Entry> files = new LinkedHashSet<>(records(RecordStore.DELETE_TASKS, copier));
    Map<String, List<Map<String, Object>>> catalog = new CatalogRows(database).read();
    if (!files.equals(Set.copyOf(records(RecordStore.DELETE_TASKS, copier)))) {
      throw new Overtaken("A delete task went on");
    }
    List<TableMetadata> metadata = new ArrayList<>();
    for (Map<String, Object> table : catalog.getOrDefault(CatalogRows.TABLES, List.of())) {
      String location = String.valueOf(table.get("metadata_location"));
      // Reading it verifies it.
      metadata.add(TableMetadataParser.read(warehouse, location));
      files.add(copyNeeded(Warehouse.fileKey(location), copier));
    }
    List<Manifest.Entry> segments = new WalCopy(wal, frontiers, tables::frontier, copier).run();
    for (TableMetadata table : metadata) {
      files.addAll(copyFiles(table, copier));
    }
    files.addAll(records("config", copier));
    files.addAll(records("changes", copier));
    return new Manifest(Manifest.VERSION, time, catalog, segments, List.copyOf(files));
  }

  /** Older snapshots are left out, as they have the rows that were erased. */
  private List<Manifest.Entry> copyFiles(TableMetadata table, Copier copier) throws IOException {
    warehouse.list(Warehouse.tableKey(table.location())).forEach(copier::forgetIfReplaced);
    List<Manifest.Entry> copied = new ArrayList<>();
    // Rejected documents on their way to their table. They are gone once it has let go of them.
    for (JsonNode file :
        JsonMapper.shared().readTree(table.property(Rejects.FILES, "[]")).findValues("file-path")) {
      copyOnce(Warehouse.fileKey(file.asString()), copier).ifPresent(copied::add);
    }
    for (WarehouseKey file : history.pinnedFiles(table)) {
      copied.add(copyNeeded(file, copier));
    }
    return copied;
  }

  private Manifest.Entry copyNeeded(WarehouseKey file, Copier copier) throws IOException {
    return copyOnce(file, copier)
        .orElseThrow(() -> new Overtaken("The file " + file + " is missing"));
  }

  private Optional<Manifest.Entry> copyOnce(WarehouseKey file, Copier copier) throws IOException {
    return copier.copyOnce(file.toString(), () -> warehouse.store().open(file));
  }

  private List<Manifest.Entry> records(String folder, Copier copier) throws IOException {
    List<Manifest.Entry> entries = new ArrayList<>();
    for (ListedFile file : warehouse.list(RecordStore.ROOT.child(folder))) {
      if (!file.key().name().startsWith(".")) {
        copier
            .copy(file.key().toString(), () -> warehouse.store().open(file.key()))
            .ifPresent(entries::add);
      }
    }
    return entries;
  }
}
