package org.siglake.wal;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.siglake.model.Instants;
import org.siglake.storage.Disk;
import org.siglake.tenancy.TenantId;

/**
 * Numbers the rows of one tenant, in the order of their arrival at any process that shares the WAL.
 * Thread-safe.
 *
 * <p>The counter is the name of an empty file, {@code sequences/TENANT/NUMBER}. A process takes a
 * block of numbers by renaming it, which only one can do and which holds nobody up. It uses the
 * block for as long as the name stands, since till then no other has numbered a row.
 */
public final class SequenceCounter {
  /** Lower numbers are for rows that are numbered by position. JSON keeps 53 bits exact. */
  static final long FIRST = 1L << 52;

  private static final long BLOCK = 1 << 12;

  /** How far the counter may run ahead of its last sync. */
  private static final long UNSYNCED = 1 << 24;

  private final Disk disk;
  private final Path directory;
  private final Clock clock;
  private long next;
  private long end;
  private long synced;

  public SequenceCounter(Wal wal, TenantId tenant, Clock clock) {
    this.disk = wal.disk();
    this.directory = wal.sequencesDirectory().resolve(tenant.directoryName());
    this.clock = clock;
  }

  /** Returns the first of so many numbers. */
  public synchronized long take(int count) throws IOException {
    boolean reserved = next + count <= end && Files.exists(file(end));
    while (!reserved) {
      reserved = reserve(count + BLOCK);
    }
    next += count;
    return next - count;
  }

  /** Takes a block, unless another process comes first. */
  private boolean reserve(long size) throws IOException {
    List<Long> found = Wal.list(directory, name -> Optional.ofNullable(Longs.tryParse(name)));
    if (found.isEmpty()) {
      disk.ensureDirectories(
          requireNonNull(directory.getParent()), directory.getFileName().toString());
      // Under a name of its own, or a rival could rename a second one in place of the first.
      disk.write(file(ThreadLocalRandom.current().nextLong(FIRST / 2)), 0);
      return false;
    }
    long current = Collections.max(found);
    if (found.size() > 1) {
      // Two processes have each begun a counter.
      disk.delete(file(Collections.min(found)));
      return false;
    }
    long from = current == end && end > 0 ? next : Math.max(end, floor(current));
    long to = Math.max(from + size, current + 1);
    try {
      disk.move(file(current), file(to));
    } catch (NoSuchFileException lost) {
      return false;
    }
    if (to > synced + UNSYNCED) {
      disk.syncDirectory(directory);
      synced = to;
    }
    next = from;
    end = to;
    return true;
  }

  /**
   * A process starts past whatever a power cut may have undone. The clock keeps it above the rows
   * of a WAL that has been lost.
   */
  private long floor(long current) {
    long micros = Longs.constrainToRange(Instants.toMicros(clock.instant()), 0, FIRST - FIRST / 4);
    return end > 0 && current >= end ? current : Math.max(current + UNSYNCED, FIRST + micros);
  }

  private Path file(long number) {
    return directory.resolve(Long.toString(number));
  }
}
