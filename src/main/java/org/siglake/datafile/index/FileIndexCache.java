package org.siglake.datafile.index;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.IOFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.ComputedColumns;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.accelerator.Cacheable;
import org.siglake.datafile.parquet.PageStore;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.errors.SiglakeException;
import org.siglake.json.PathCounts;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the footers of data files, and small decoded parts of them, for queries. Thread-safe. */
public final class FileIndexCache {
  private static final Logger LOG = LoggerFactory.getLogger(FileIndexCache.class);

  private final FileIO io;

  // A data file never changes, and its location holds its tenant.
  private final Cache<String, FileIndex> files;
  private final Cache<Key, Cacheable> parts;
  private final RecentPages pages;

  /** A part of a file by the offset at which it lies, and a number within that. */
  private record Key(String location, long offset, int number) {}

  public FileIndexCache(FileIO io, long maxBytes) {
    this.io = io;
    long pageBytes = maxBytes / 16;
    this.pages = new RecentPages(pageBytes);
    this.files =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes / 2 - pageBytes)
            .weigher((String location, FileIndex index) -> index.file().weight())
            .executor(Runnable::run)
            .build();
    this.parts =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes / 2)
            .weigher((Key key, Cacheable part) -> part.weight())
            .executor(Runnable::run)
            .build();
  }

  /** Nothing if the footer cannot be read. A scan of the file will then say why. */
  public Optional<RowIndex> find(DataFile file) {
    return load(file).map(RowIndex.class::cast);
  }

  /** The same for a file that does not store its hidden columns. */
  public Optional<RowIndex> find(DataFile file, ComputedColumns hidden) {
    return load(file).map(index -> index.with(hidden));
  }

  private Optional<FileIndex> load(DataFile file) {
    FileIndex index = files.getIfPresent(file.location());
    if (index == null) {
      try {
        index = new FileIndex(new StoredFile(io, file), this);
      } catch (IOException e) {
        LOG.debug("Planning without a footer", e);
        return Optional.empty();
      }
      files.put(file.location(), index);
    }
    return Optional.of(index);
  }

  /** What {@link PathIndex#known} has told of a file, if that is still kept. It reads nothing. */
  public Optional<PathCounts> keptPaths(DataFile file, NestedField column) {
    return FilePathIndex.kept(this, file.location(), column);
  }

  /** Frees what is kept of the files at these locations. */
  public void forget(Set<String> locations) {
    if (!locations.isEmpty()) {
      files.invalidateAll(locations);
      pages.forget(locations);
      parts.asMap().keySet().removeIf(key -> locations.contains(key.location()));
    }
  }

  <T extends Cacheable> Optional<T> kept(String location, long offset, int number, Class<T> type) {
    return Optional.ofNullable(parts.getIfPresent(new Key(location, offset, number)))
        .filter(type::isInstance)
        .map(type::cast);
  }

  PageStore pages(StoredFile file) {
    return pages.store(file.location());
  }

  void keep(String location, long offset, int number, Cacheable part) {
    parts.put(new Key(location, offset, number), part);
  }

  <T extends Cacheable> T part(
      StoredFile file, long offset, int number, Class<T> type, IOFunction<RangeReader, T> decoder)
      throws IOException {
    Key key = new Key(file.location(), offset, number);
    Cacheable known = parts.getIfPresent(key);
    if (type.isInstance(known)) {
      return type.cast(known);
    }
    try (RangeReader ranges = file.ranges()) {
      T decoded = decoder.apply(ranges);
      parts.put(key, decoded);
      return decoded;
    } catch (SiglakeException unavailable) {
      throw unavailable;
    } catch (RuntimeException e) {
      throw file.unreadable(e);
    }
  }
}
