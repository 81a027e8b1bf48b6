package org.siglake.storage.warehouse;

import java.io.Closeable;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.siglake.storage.Pin;

/** A warehouse's data files on this machine, for an engine that can read no others. Thread-safe. */
interface LocalFiles extends Closeable {
  /** A file lies under this at its key, while it is pinned. */
  Path directory();

  /**
   * Returns once all the files are here.
   *
   * @param lengths each file's size in bytes
   * @param checkpoint runs again and again during the wait, and ends it by throwing
   */
  Pin pin(Map<WarehouseKey, Long> lengths, Runnable checkpoint);

  /** The files of which this machine holds a copy of its own. */
  Set<WarehouseKey> copies();

  /** Deletes the copies of those files, but for any that is pinned or on its way. */
  void evict(Set<WarehouseKey> files);

  /** The files of a warehouse that is itself a directory here. */
  record InPlace(Path directory) implements LocalFiles {
    @Override
    public Pin pin(Map<WarehouseKey, Long> lengths, Runnable checkpoint) {
      return () -> {};
    }

    @Override
    public Set<WarehouseKey> copies() {
      return Set.of();
    }

    @Override
    public void evict(Set<WarehouseKey> files) {}

    @Override
    public void close() {}
  }
}
