package org.siglake.storage;

import java.io.Closeable;
import java.nio.file.Path;
import java.util.Map;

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

  /** The files of a warehouse that is itself a directory here. */
  record InPlace(Path directory) implements LocalFiles {
    @Override
    public Pin pin(Map<WarehouseKey, Long> lengths, Runnable checkpoint) {
      return () -> {};
    }

    @Override
    public void close() {}
  }
}
