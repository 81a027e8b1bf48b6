package org.siglake.wal.cleanup;

import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.Readiness;
import org.siglake.storage.Pin;
import org.springframework.util.unit.DataSize;

/**
 * The free space that ingest leaves to the drain and to clean-up, without which a full disk could
 * never be emptied. Thread-safe.
 */
public final class DiskFloor implements Readiness {
  private static final long LARGEST_DEFAULT = DataSize.ofGigabytes(1).toBytes();

  private final File wal;
  private final @Nullable File warehouse;
  private final @Nullable DataSize given;

  /** What requests are about to write. */
  private final AtomicLong promised = new AtomicLong();

  /**
   * Watches the disks of two directories.
   *
   * @param warehouse null unless it is a directory
   * @param floor null for a quarter of the disk, up to 1 GiB
   */
  public DiskFloor(Path wal, @Nullable Path warehouse, @Nullable DataSize floor) {
    this.wal = wal.toFile();
    this.warehouse = warehouse == null ? null : warehouse.toFile();
    this.given = floor;
  }

  public long floorBytes() {
    return floor(wal);
  }

  /** Whether the WAL's disk is below the floor. */
  public boolean isLow() {
    return free(wal) < floor(wal);
  }

  /** Whether so little is left above the floor that it is for rows which can be committed. */
  public boolean isTight() {
    return free(wal) / 2 < floor(wal);
  }

  @Override
  public boolean isForIngest() {
    return true;
  }

  @Override
  public void require() {
    if (isLow()) {
      throw refusal();
    }
  }

  /** Has room kept for a request until the pin is closed, or refuses it. */
  public Pin admit(long bytes) {
    // A request may cross the floor, but must leave room for its own rows in the warehouse.
    long needed = Math.max(floor(wal), 2 * bytes + floor(wal) / 2);
    long capacity = wal.getTotalSpace();
    if (capacity > 0 && needed > Math.max(capacity, floor(wal))) {
      throw ErrorCode.TOO_LARGE.error(
          "The request's %d bytes are too many for a disk of %d. Send smaller batches.",
          bytes, capacity);
    }
    long others = promised.getAndAdd(bytes);
    if (free(wal) - others < needed) {
      promised.addAndGet(-bytes);
      throw refusal();
    }
    return () -> promised.addAndGet(-bytes);
  }

  /** Whether the WAL is short of room, and commits have used up half of the warehouse's floor. */
  public boolean isNearlyFull() {
    return warehouse != null && isLow() && free(warehouse) < floor(warehouse) / 2;
  }

  /** How much of the WAL one commit may take, so that its files are sure to fit. */
  public long commitBytes() {
    return warehouse == null ? Long.MAX_VALUE : Math.max(1, free(warehouse) / 4);
  }

  /** Whether work that can wait may write so much to the warehouse. */
  public boolean canSpare(long bytes) {
    return warehouse == null || free(warehouse) - bytes >= floor(warehouse);
  }

  private SiglakeException refusal() {
    return ErrorCode.DISK_FULL.error(
        "The WAL's disk has %d bytes free, and %d are kept for commits and clean-up"
            + " (--min-free-bytes). Try again. If it lasts, GET /api/v1/storage on the query port tells what fills it.",
        free(wal), floor(wal));
  }

  private long floor(File volume) {
    return given != null ? given.toBytes() : Math.min(volume.getTotalSpace() / 4, LARGEST_DEFAULT);
  }

  /** A directory that is not there has no size, and whoever writes to it learns why. */
  private static long free(File volume) {
    long free = volume.getUsableSpace();
    return free == 0 && volume.getTotalSpace() == 0 ? Long.MAX_VALUE : free;
  }
}
