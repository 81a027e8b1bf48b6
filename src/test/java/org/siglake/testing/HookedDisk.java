package org.siglake.testing;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.siglake.storage.Disk;
import org.siglake.storage.LocalDisk;

/** The real disk, with a hook that can hold up or fail each write and each sync. */
public final class HookedDisk implements Disk {
  private final Disk real = new LocalDisk();
  private volatile ForgetfulDisk.Fault hook = (operation, path) -> {};

  public void inject(ForgetfulDisk.Fault next) {
    hook = next;
  }

  /**
   * Runs something once, when the next data file has been written and is not yet committed. The
   * audit's files do not count, since it writes them in the background at any time.
   */
  public void atNextDataFile(IORunnable task) {
    atNextDataFile(file -> !file.toString().contains("/query_audit-"), file -> task.run());
  }

  public void atNextDataFile(Predicate<Path> counts, IOConsumer<Path> task) {
    inject(
        (operation, path) -> {
          if (operation.equals("sync")
              && path.toString().endsWith(".parquet")
              && counts.test(path)) {
            heal();
            task.accept(path);
          }
        });
  }

  public void heal() {
    inject((operation, path) -> {});
  }

  @Override
  public void createDirectory(Path directory) throws IOException {
    real.createDirectory(directory);
  }

  @Override
  public void write(Path file, long position, ByteBuffer... chunks) throws IOException {
    hook.before("write", file);
    real.write(file, position, chunks);
  }

  @Override
  public void truncate(Path file, long length) throws IOException {
    real.truncate(file, length);
  }

  /** No test that uses this disk cuts the power, so it saves the time. */
  @Override
  public void sync(Path file) throws IOException {
    hook.before("sync", file);
  }

  @Override
  public void syncDirectory(Path directory) {}

  @Override
  public void move(Path from, Path to) throws IOException {
    real.move(from, to);
  }

  @Override
  public void delete(Path file) throws IOException {
    real.delete(file);
    hook.before("deleted", file);
  }

  @Override
  public Optional<Closeable> tryLock(Path file) throws IOException {
    return real.tryLock(file);
  }
}
