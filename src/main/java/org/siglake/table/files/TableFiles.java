package org.siglake.table.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.ComputedColumns;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.index.FileIndexCache;
import org.siglake.datafile.index.RowIndex;
import org.siglake.json.PathCounts;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.MemoryBudget.HeapShare;
import org.siglake.storage.Pin;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.Manifests;
import org.siglake.table.TableState;
import org.siglake.table.commit.LegacyFileSequences;
import org.springframework.stereotype.Component;

/** Lists the data files of a table, and finds them on this machine. Thread-safe. */
@Component
public final class TableFiles {
  /** In column bounds, which are what a cached file's memory goes to. */
  private static final int CACHE_WEIGHT = 100_000;

  private static final int LISTED_MANIFESTS = 50_000;
  private static final int NUMBERED_FILES = 500_000;

  private final Warehouse warehouse;
  private final FileIndexCache indexes;
  private final FilePresence presence;

  // A manifest never changes, and its location holds its tenant.
  private final Cache<String, List<DataFile>> manifests =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_WEIGHT)
          .weigher(
              (String location, List<DataFile> files) ->
                  1 + files.stream().mapToInt(file -> file.columnSizes().size()).sum())
          .build();

  private final Cache<String, Listing> newestByTable =
      Caffeine.newBuilder()
          .maximumWeight(LISTED_MANIFESTS)
          .weigher((String uuid, Listing listing) -> 1 + listing.manifests().size())
          .build();

  /** By the location of a table's metadata. */
  private final Cache<String, LegacyFileSequences> numbers =
      Caffeine.newBuilder()
          .maximumWeight(NUMBERED_FILES)
          .weigher((String location, LegacyFileSequences files) -> 10 + files.size())
          .expireAfterAccess(Duration.ofMinutes(1))
          .build();

  /** The locations of the files of which {@link #indexes} may hold something. */
  private final Set<String> indexed = ConcurrentHashMap.newKeySet();

  /** The locations of a snapshot's manifests. */
  private record Listing(long sequenceNumber, Set<String> manifests) {}

  public TableFiles(Warehouse warehouse, MemoryBudget memory) {
    this.warehouse = warehouse;
    this.presence = new FilePresence(warehouse);
    this.indexes = new FileIndexCache(warehouse, memory.bytesFor(HeapShare.FILE_INDEXES));
  }

  public List<DataFile> list(TableState table) {
    Snapshot snapshot = table.metadata().currentSnapshot();
    List<DataFile> files = new ArrayList<>();
    if (snapshot != null) {
      for (ManifestFile manifest : snapshot.dataManifests(warehouse)) {
        files.addAll(manifests.get(manifest.path(), location -> read(manifest, table)));
      }
      forgetReplaced(table, snapshot, files);
    }
    return files;
  }

  /** Reads a file's footer, which no cache keeps. */
  public StoredFile open(DataFile file) throws IOException {
    return new StoredFile(warehouse, file);
  }

  /** See {@link FileIndexCache#find}. */
  public Optional<RowIndex> index(DataFile file) {
    indexed.add(file.location());
    return indexes.find(file);
  }

  /** The same, with the hidden columns even of a file that does not store them. */
  public Optional<RowIndex> index(TableState table, DataFile file) {
    if (!LegacyFileSequences.covers(file)) {
      return index(file);
    }
    indexed.add(file.location());
    return indexes.find(
        file,
        new ComputedColumns(table.schema(), table.config().docMapping(), firstSeq(table, file)));
  }

  /** The {@code _seq} of the first row of a file that does not store its hidden columns. */
  public long firstSeq(TableState table, DataFile file) {
    return numbers
        .get(table.metadataLocation(), location -> new LegacyFileSequences(table, list(table)))
        .firstSeq(file);
  }

  /** See {@link FileIndexCache#keptPaths}. */
  public Optional<PathCounts> keptPaths(DataFile file, NestedField column) {
    return indexes.keptPaths(file, column);
  }

  /** See {@link FilePresence#require}. */
  public void requirePresent(List<DataFile> files) {
    presence.require(files);
  }

  /** See {@link Warehouse#isRemote}. */
  public boolean isRemote() {
    return warehouse.isRemote();
  }

  public Path localPath(DataFile file) {
    return warehouse.localPath(file.location());
  }

  /** See {@link Warehouse#pin}. */
  public Pin pin(Collection<DataFile> files, Runnable checkpoint) {
    return warehouse.pin(files, checkpoint);
  }

  /** The directory under which every {@link #localPath} lies. */
  public Path localDirectory() {
    return warehouse.localDirectory();
  }

  /**
   * The data files and manifests of which this process holds anything, on its disk or in memory.
   */
  Set<WarehouseKey> cached() {
    Set<WarehouseKey> keys = new HashSet<>(warehouse.cachedFiles());
    Sets.union(indexed, manifests.asMap().keySet())
        .forEach(location -> keys.add(Warehouse.fileKey(location)));
    return keys;
  }

  /** The current data files and manifests of a table. */
  Set<WarehouseKey> keys(TableState table) {
    Snapshot snapshot = table.metadata().currentSnapshot();
    if (snapshot == null) {
      return Set.of();
    }
    return Stream.concat(
            list(table).stream().map(DataFile::location),
            snapshot.dataManifests(warehouse).stream().map(ManifestFile::path))
        .map(Warehouse::fileKey)
        .collect(Collectors.toSet());
  }

  /** Drops what is cached of some files. The copy of one that a query is reading stays for now. */
  void evict(Set<WarehouseKey> keys) {
    if (keys.isEmpty()) {
      return;
    }
    Predicate<String> chosen = location -> keys.contains(Warehouse.fileKey(location));
    manifests.asMap().keySet().removeIf(chosen);
    forgetIndexes(indexed.stream().filter(chosen).collect(Collectors.toSet()));
    warehouse.evict(keys);
  }

  private void forgetIndexes(Set<String> locations) {
    indexed.removeAll(locations);
    indexes.forget(locations);
  }

  /** Else the caches would fill up with what commits, merges and retention have replaced. */
  private void forgetReplaced(TableState table, Snapshot snapshot, List<DataFile> files) {
    newestByTable
        .asMap()
        .compute(
            table.metadata().uuid(),
            (uuid, before) -> {
              if (before != null && before.sequenceNumber() >= snapshot.sequenceNumber()) {
                return before;
              }
              Set<String> current =
                  snapshot.dataManifests(warehouse).stream()
                      .map(ManifestFile::path)
                      .collect(Collectors.toSet());
              if (before != null) {
                forget(Sets.difference(before.manifests(), current), files);
              }
              return new Listing(snapshot.sequenceNumber(), current);
            });
  }

  private void forget(Set<String> replacedManifests, List<DataFile> kept) {
    Set<String> gone = new HashSet<>();
    for (List<DataFile> listed : manifests.getAllPresent(replacedManifests).values()) {
      listed.forEach(file -> gone.add(file.location()));
    }
    kept.forEach(file -> gone.remove(file.location()));
    manifests.invalidateAll(replacedManifests);
    forgetIndexes(gone);
  }

  private List<DataFile> read(ManifestFile manifest, TableState table) {
    try {
      return Manifests.read(manifest, table, warehouse);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the manifest " + manifest.path(), e);
    }
  }
}
