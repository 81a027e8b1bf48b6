package org.siglake.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.springframework.util.FileSystemUtils;

/**
 * A directory for one process's temporary files. It goes when the process ends or, if that is
 * killed, when the next one starts.
 */
public record ScratchDirectory(Disk disk, Path path, Closeable lock) implements Closeable {
  private static final String LOCK_SUFFIX = ".lock";

  /** Claims a new name within a parent. Whoever needs the directory creates it. */
  public static ScratchDirectory claim(Disk disk, Path parent) throws IOException {
    Files.createDirectories(parent);
    try (DirectoryStream<Path> lockFiles = Files.newDirectoryStream(parent, "*" + LOCK_SUFFIX)) {
      for (Path lockFile : lockFiles) {
        String name = lockFile.getFileName().toString().replace(LOCK_SUFFIX, "");
        Optional<ScratchDirectory> abandoned = tryClaim(disk, parent.resolve(name));
        if (abandoned.isPresent()) {
          abandoned.get().close();
        }
      }
    }
    Optional<ScratchDirectory> claimed = Optional.empty();
    while (claimed.isEmpty()) {
      claimed = tryClaim(disk, parent.resolve(UUID.randomUUID().toString()));
    }
    return claimed.get();
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      FileSystemUtils.deleteRecursively(path);
      disk.delete(lockFile(path));
    }
  }

  private static Optional<ScratchDirectory> tryClaim(Disk disk, Path path) throws IOException {
    return disk.tryLock(lockFile(path)).map(lock -> new ScratchDirectory(disk, path, lock));
  }

  private static Path lockFile(Path directory) {
    return directory.resolveSibling(directory.getFileName() + LOCK_SUFFIX);
  }
}
