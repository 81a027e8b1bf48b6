package org.siglake.storage.warehouse;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.io.Closeables;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.siglake.storage.CircuitBreaker;
import org.siglake.storage.Disk;
import org.siglake.storage.Pin;
import org.siglake.storage.ScratchDirectory;

/**
 * The files of all tables, laid out as {@code TENANT/TABLE/data/FILE} and {@code
 * TENANT/TABLE/metadata/FILE}. A file is durable once the stream that writes it has closed.
 * Thread-safe.
 *
 * <p>Iceberg records absolute locations. Only their last names count here, so a warehouse that was
 * moved or copied opens its own files, and never those of the original.
 */
public final class Warehouse implements SupportsBulkOperations {
  private static final List<String> TABLE_FOLDERS = List.of("data", "metadata");
  private static final int TABLE_DEPTH = 2;
  private static final int FILE_DEPTH = 4;

  private final transient ObjectStore store;
  private final transient LocalFiles local;

  /** Opens a warehouse in a directory. */
  public Warehouse(Disk disk, Path root) throws IOException {
    this(new DirectoryStore(disk, root), new LocalFiles.InPlace(root));
  }

  private Warehouse(ObjectStore store, LocalFiles local) {
    this.store = store;
    this.local = local;
  }

  public static Warehouse open(Disk disk, WarehouseAddress address, MeterRegistry metrics)
      throws IOException {
    if (address instanceof WarehouseAddress.S3 bucket) {
      ObjectStore store = new S3Store(bucket);
      ScratchDirectory copies = ScratchDirectory.claim(disk, bucket.cacheDirectory());
      return new Warehouse(store, new FileCache(store, copies, bucket.cacheSize(), metrics));
    }
    return new Warehouse(disk, ((WarehouseAddress.Directory) address).path());
  }

  /**
   * The key of the file that an Iceberg location names, to compare with those of a listing.
   *
   * @throws IllegalArgumentException if no table of ours could have a file there
   */
  public static WarehouseKey fileKey(String location) {
    WarehouseKey key = lastNames(location, FILE_DEPTH);
    if (!TABLE_FOLDERS.contains(key.parent().name())) {
      throw foreign(location);
    }
    return key;
  }

  /** The key of the folder that a table's location names. */
  public static WarehouseKey tableKey(String location) {
    return lastNames(location, TABLE_DEPTH);
  }

  /** Where a file or a folder is today, as a URI. */
  public String location(WarehouseKey key) {
    return store.location(key);
  }

  /** Whether each read is a request. */
  public boolean isRemote() {
    return !location(WarehouseKey.ROOT).startsWith("file:");
  }

  /** Makes the folders of a new table and returns its location. */
  public String createTableLocation(String tenantDirectory, String tableDirectory)
      throws IOException {
    WarehouseKey table = WarehouseKey.ROOT.child(tenantDirectory, tableDirectory);
    for (String folder : TABLE_FOLDERS) {
      store.createFolder(table.child(folder));
    }
    return location(table);
  }

  /** The files under a folder at any depth, in no order. Links are left out. */
  public List<ListedFile> list(WarehouseKey folder) throws IOException {
    return store.allFiles(folder);
  }

  /** Why a file cannot be opened, as for want of a permission. Nothing if it can, or is missing. */
  public Optional<String> barrier(WarehouseKey file) {
    try {
      Closeables.close(store.open(file).orElse(null), true);
      return Optional.empty();
    } catch (FileSystemException e) {
      return Optional.of(requireNonNullElse(e.getReason(), "Permission denied"));
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** Deletes a file, if it is there. */
  public void delete(WarehouseKey file) throws IOException {
    store.delete(file);
  }

  /** Deletes a table's folder with all that is in it, if it is there. */
  public void deleteTable(WarehouseKey table) throws IOException {
    if (table.names().size() != TABLE_DEPTH) {
      throw new IllegalArgumentException("Not the folder of a table: " + table);
    }
    store.deleteFolder(table);
  }

  /** Throws, without retrying for long, if the warehouse is remote and does not answer. */
  public void requireAnswer() {
    store.breaker().ifPresent(CircuitBreaker::require);
  }

  /**
   * Brings data files to their {@link #localPath}, and keeps them there. It waits for downloads,
   * and for room that other pins hold.
   *
   * @param checkpoint runs again and again during the wait, and ends it by throwing
   * @throws SiglakeException if the files are larger than the cache, or S3 does not answer
   */
  public Pin pin(Collection<DataFile> files, Runnable checkpoint) {
    Map<WarehouseKey, Long> lengths = new LinkedHashMap<>();
    files.forEach(file -> lengths.put(fileKey(file.location()), file.fileSizeInBytes()));
    return local.pin(lengths, checkpoint);
  }

  /** Where a data file lies on this machine while it is {@linkplain #pin pinned}. */
  public Path localPath(String location) {
    return local.directory().resolve(fileKey(location).toString());
  }

  /** The directory under which every {@link #localPath} lies. */
  public Path localDirectory() {
    return local.directory();
  }

  /** The data files of a remote warehouse that the cache of this process holds. */
  public Set<WarehouseKey> cachedFiles() {
    return local.copies();
  }

  /** Takes files out of that cache, but for those that a query is reading. */
  public void evict(Set<WarehouseKey> files) {
    local.evict(files);
  }

  @Override
  public InputFile newInputFile(String location) {
    return MetadataChecksums.verifying(new KnownAs(location, store.input(fileKey(location))));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return MetadataChecksums.verifying(
        new KnownAs(location, store.input(fileKey(location), length)));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return MetadataChecksums.adding(store.output(fileKey(location)));
  }

  @Override
  public void deleteFile(String location) {
    try {
      delete(fileKey(location));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot delete " + location, e);
    }
  }

  /** Or Iceberg would use its own pool, which closes before the last commits of a stopping JVM. */
  @Override
  public void deleteFiles(Iterable<String> locations) {
    locations.forEach(this::deleteFile);
  }

  @Override
  public void close() {
    try (store) {
      local.close();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot close the warehouse", e);
    }
  }

  public ObjectStore store() {
    return store;
  }

  /** Iceberg's catalog compares a file's location with the one that it has stored. */
  private record KnownAs(String location, InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return file.newStream();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }

  private static WarehouseKey lastNames(String location, int count) {
    List<String> names = Splitter.on('/').omitEmptyStrings().splitToList(location);
    if (names.size() < count) {
      throw foreign(location);
    }
    return new WarehouseKey(names.subList(names.size() - count, names.size()));
  }

  private static IllegalArgumentException foreign(String location) {
    return new IllegalArgumentException("Not a location in this warehouse: " + location);
  }
}
