package org.siglake.storage;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Every change that Siglake makes to a file system. Reads need no seam and go through {@link
 * Files}.
 *
 * <p>Until it is synced, a power cut may undo any change: bytes with {@link #sync}, and the names
 * in a directory with {@link #syncDirectory}. A move happens whole or not at all. No operation
 * keeps a file open, and an interrupt disturbs none.
 */
public interface Disk {
  /** Creates a directory in an existing parent, unless it is there. */
  void createDirectory(Path directory) throws IOException;

  /** Writes the chunks one after another from a position, creating the file if it is absent. */
  void write(Path file, long position, ByteBuffer... chunks) throws IOException;

  void truncate(Path file, long length) throws IOException;

  void sync(Path file) throws IOException;

  void syncDirectory(Path directory) throws IOException;

  void move(Path from, Path to) throws IOException;

  /** Deletes a file or an empty directory, if it is there. */
  void delete(Path file) throws IOException;

  /** Takes a lock that ends with this process at the latest, or returns nothing if it is held. */
  Optional<Closeable> tryLock(Path file) throws IOException;

  /** Creates or replaces a small file that has one writer: durably, and whole or not at all. */
  default void replace(Path file, byte[] content) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".draft");
    delete(draft);
    write(draft, 0, ByteBuffer.wrap(content));
    sync(draft);
    move(draft, file);
    syncDirectory(requireNonNull(file.getParent()));
  }

  /** Makes sure that a directory has these children, and that they will outlast a power cut. */
  default void ensureDirectories(Path parent, String... children) throws IOException {
    Path grandparent = parent.getParent();
    if (grandparent != null && !Files.isDirectory(parent)) {
      ensureDirectories(grandparent, parent.getFileName().toString());
    }
    for (String child : children) {
      createDirectory(parent.resolve(child));
    }
    // Even if they existed: whoever made them may not have come as far as the sync.
    syncDirectory(parent);
  }
}
