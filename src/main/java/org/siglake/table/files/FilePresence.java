package org.siglake.table.files;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.siglake.datafile.UnreadableFileException;
import org.siglake.errors.Failures;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;

/**
 * Tells whether data files are still there and of their size, without reading them. Thread-safe.
 */
final class FilePresence {
  /** Each look costs a remote store a request, so what it has shown is believed for so long. */
  private static final Duration REMOTE_MEMORY = Duration.ofMinutes(1);

  /** For more files than this, a listing takes fewer requests. */
  private static final int FEW_FILES = 8;

  private final Warehouse warehouse;
  private final boolean remote;
  private final Cache<String, Boolean> seen =
      Caffeine.newBuilder().maximumSize(50_000).expireAfterWrite(REMOTE_MEMORY).build();

  FilePresence(Warehouse warehouse) {
    this.warehouse = warehouse;
    this.remote = warehouse.isRemote();
  }

  /** Fails by the name of a file that is not. They must all be of one table. */
  void require(List<DataFile> files) {
    if (!remote) {
      files.forEach(this::require);
      return;
    }
    List<DataFile> unseen =
        files.stream().filter(file -> seen.getIfPresent(file.location()) == null).toList();
    Map<WarehouseKey, Long> listed = unseen.size() > FEW_FILES ? list(unseen.get(0)) : Map.of();
    for (DataFile file : unseen) {
      if (listed.getOrDefault(Warehouse.fileKey(file.location()), -1L) != file.fileSizeInBytes()) {
        require(file);
      }
      seen.put(file.location(), true);
    }
  }

  private void require(DataFile file) {
    try {
      long length =
          remote
              ? warehouse.newInputFile(file.location()).getLength()
              : Files.size(warehouse.localPath(file.location()));
      if (length != file.fileSizeInBytes()) {
        throw new IOException("it has %d bytes, not %d".formatted(length, file.fileSizeInBytes()));
      }
    } catch (IOException | RuntimeException e) {
      throw Failures.explain(new UnreadableFileException(file.location(), e));
    }
  }

  private Map<WarehouseKey, Long> list(DataFile oneOfThem) {
    try {
      return warehouse.list(Warehouse.fileKey(oneOfThem.location()).parent()).stream()
          .collect(Collectors.toMap(file -> file.key(), file -> file.bytes()));
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }
}
