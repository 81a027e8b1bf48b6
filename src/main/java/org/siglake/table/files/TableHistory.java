package org.siglake.table.files;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadata.MetadataLogEntry;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.springframework.stereotype.Component;

/** A table's past: its snapshots, the files that they name, and their expiry. Thread-safe. */
@Component
public record TableHistory(Warehouse warehouse, TableEdits edits) {

  /** A snapshot that is not current, the one that followed it, and when. */
  public record Replaced(long snapshotId, long successorId, Instant at) {}

  /** The snapshots that may expire, oldest first. One that a tag or a branch names may not. */
  public static List<Replaced> replacedSnapshots(TableState table) {
    Set<Long> pinned = pinnedSnapshots(table.metadata());
    List<Snapshot> all = table.metadata().snapshots();
    List<Replaced> replaced = new ArrayList<>();
    for (int i = 1; i < all.size(); i++) {
      long id = all.get(i - 1).snapshotId();
      Snapshot next = all.get(i);
      if (!pinned.contains(id)) {
        replaced.add(
            new Replaced(id, next.snapshotId(), Instant.ofEpochMilli(next.timestampMillis())));
      }
    }
    return replaced;
  }

  /**
   * When the last of the old metadata files was replaced. Iceberg always keeps one, which does not
   * count.
   */
  public static Optional<Instant> oldMetadataReplaced(TableState table) {
    TableMetadata metadata = table.metadata();
    return metadata.previousFiles().size() > 1
        ? Optional.of(Instant.ofEpochMilli(metadata.lastUpdatedMillis()))
        : Optional.empty();
  }

  public static Instant lastSnapshotTime(TableState table) {
    Snapshot current = table.metadata().currentSnapshot();
    return Instant.ofEpochMilli(
        current == null ? table.metadata().lastUpdatedMillis() : current.timestampMillis());
  }

  /** The files that a run of snapshots names, and that the snapshot after it does not. */
  public Set<WarehouseKey> filesLeftBehind(TableState table, List<Replaced> run)
      throws IOException {
    TableMetadata metadata = table.metadata();
    List<Snapshot> leaving = run.stream().map(old -> metadata.snapshot(old.snapshotId())).toList();
    Snapshot successor = metadata.snapshot(run.get(run.size() - 1).successorId());
    // A manifest that is there from first to last shares no file with any that came or went.
    Set<ManifestFile> constant = new HashSet<>(leaving.get(0).allManifests(warehouse));
    constant.retainAll(new HashSet<>(successor.allManifests(warehouse)));
    Set<WarehouseKey> files = filesOf(metadata, leaving, constant);
    files.removeAll(filesOf(metadata, List.of(successor), constant));
    return files;
  }

  /** Every file that the table's metadata leads to, through any of its snapshots. */
  public Set<WarehouseKey> namedFiles(TableState table) throws IOException {
    TableMetadata metadata = table.metadata();
    Set<WarehouseKey> files = filesOf(metadata, metadata.snapshots(), Set.of());
    files.add(Warehouse.fileKey(table.metadataLocation()));
    metadata.previousFiles().forEach(old -> files.add(Warehouse.fileKey(old.file())));
    metadata.statisticsFiles().forEach(file -> files.add(Warehouse.fileKey(file.path())));
    metadata.partitionStatisticsFiles().forEach(file -> files.add(Warehouse.fileKey(file.path())));
    return files;
  }

  /** The files of the current snapshot, which must all exist. */
  public Set<WarehouseKey> currentFiles(TableState table) throws IOException {
    TableMetadata metadata = table.metadata();
    return filesOf(metadata, Stream.ofNullable(metadata.currentSnapshot()).toList(), Set.of());
  }

  /**
   * The files of the snapshots that never expire: the current one, and those of tags and branches.
   */
  public Set<WarehouseKey> pinnedFiles(TableMetadata metadata) throws IOException {
    return filesOf(
        metadata, pinnedSnapshots(metadata).stream().map(metadata::snapshot).toList(), Set.of());
  }

  /**
   * Takes snapshots out of the table, and leaves their files. The metadata files that were replaced
   * by a given time are deleted.
   */
  public Optional<TableState> expire(TableState table, List<Replaced> snapshots, Instant cutoff) {
    return edits.edit(
        table,
        base -> {
          Set<Long> ids = new HashSet<>();
          snapshots.forEach(old -> ids.add(old.snapshotId()));
          ids.removeAll(pinnedSnapshots(base));
          return withShorterLog(base, TableMetadata.buildFrom(base).removeSnapshots(ids), cutoff);
        });
  }

  /** Iceberg cuts the log to a property's length and deletes what falls off, so we lend it one. */
  private static TableMetadata withShorterLog(
      TableMetadata base, TableMetadata.Builder next, Instant cutoff) {
    String key = TableProperties.METADATA_PREVIOUS_VERSIONS_MAX;
    int usual = base.propertyAsInt(key, TableProperties.METADATA_PREVIOUS_VERSIONS_MAX_DEFAULT);
    List<MetadataLogEntry> log = base.previousFiles();
    long lateReplacements =
        Stream.concat(
                log.stream().skip(1).map(MetadataLogEntry::timestampMillis),
                Stream.of(base.lastUpdatedMillis()))
            .filter(millis -> millis > cutoff.toEpochMilli())
            .count();
    String length = Long.toString(Math.min(usual, lateReplacements + 1));
    return TableMetadata.buildFrom(next.setProperties(Map.of(key, length)).build())
        .setProperties(Map.of(key, Integer.toString(usual)))
        .build();
  }

  private static Set<Long> pinnedSnapshots(TableMetadata metadata) {
    return metadata.refs().values().stream()
        .map(SnapshotRef::snapshotId)
        .collect(Collectors.toSet());
  }

  private Set<WarehouseKey> filesOf(
      TableMetadata metadata, List<Snapshot> snapshots, Set<ManifestFile> leftOut)
      throws IOException {
    Set<WarehouseKey> files = new HashSet<>();
    Set<ManifestFile> seen = new HashSet<>(leftOut);
    for (Snapshot snapshot : snapshots) {
      files.add(Warehouse.fileKey(snapshot.manifestListLocation()));
      for (ManifestFile manifest : snapshot.allManifests(warehouse)) {
        if (seen.add(manifest)) {
          files.add(Warehouse.fileKey(manifest.path()));
          try (CloseableIterable<String> locations = locations(metadata, manifest)) {
            locations.forEach(location -> files.add(Warehouse.fileKey(location)));
          }
        }
      }
    }
    return files;
  }

  /** Siglake writes no delete files, but another engine may have. */
  private CloseableIterable<String> locations(TableMetadata metadata, ManifestFile manifest) {
    return manifest.content() == ManifestContent.DATA
        ? ManifestFiles.readPaths(manifest, warehouse, metadata.specsById())
        : CloseableIterable.transform(
            ManifestFiles.readDeleteManifest(manifest, warehouse, metadata.specsById()),
            file -> file.location());
  }
}
