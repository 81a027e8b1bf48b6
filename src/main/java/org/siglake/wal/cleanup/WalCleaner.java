package org.siglake.wal.cleanup;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.siglake.storage.Disk;
import org.siglake.wal.ConsumerCursors;
import org.siglake.wal.DamagedSegments;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.ReleasedSegments;
import org.siglake.wal.SegmentConsumer;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.write.WalRecovery;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes what a lane no longer needs. It takes no lock and needs no room on the disk, so any
 * process may run it at any time. Lock files are not its concern: a writer deletes its own, and
 * {@link WalRecovery} that of a writer that died. Thread-safe.
 */
public final class WalCleaner {
  private static final Logger LOG = LoggerFactory.getLogger(WalCleaner.class);

  private final Wal wal;
  private final Disk disk;
  private final SegmentHolds holds;
  private final SegmentRelease release;
  private final Ages ages;

  /**
   * How long things stay.
   *
   * @param grace how long the warehouse keeps what it no longer needs
   * @param consumerCeiling how long a committed segment stays at most for a {@link SegmentConsumer}
   *     that lags, and how long an operator has to look at what recovery cut from a segment
   * @param dedupWindow how long keys are remembered
   */
  public record Ages(Duration grace, Duration consumerCeiling, Duration dedupWindow) {}

  public WalCleaner(Wal wal, SegmentHolds holds, DiskFloor floor, Clock clock, Ages ages) {
    this.wal = wal;
    this.disk = wal.disk();
    this.holds = holds;
    this.release = new SegmentRelease(wal, floor, clock, ages);
    this.ages = ages;
  }

  /**
   * Cleans one lane, and removes it if nothing is left. A writer makes it again when it needs it.
   *
   * @param table tells how far the lane's table has come, and may first have it catch up with the
   *     WAL. No segment goes that it has not passed.
   * @return how many segments were deleted
   */
  public int clean(Lane lane, IOFunction<Lane, Frontier> table) throws IOException {
    int deleted = release.deleteCommitted(lane, table, holds);
    release.deleteExpiredRuns(lane);
    deleteLeftovers(wal.damagedDirectory(lane), ages.consumerCeiling());
    deleteLeftovers(new ReleasedSegments(wal, lane).directory(), ages.grace());
    removeIfEmpty(lane);
    return deleted;
  }

  public void deleteLapsedHolds() throws IOException {
    holds.deleteLapsed();
  }

  private void deleteLeftovers(Path directory, Duration age) throws IOException {
    for (String name : Wal.list(directory, Optional::of)) {
      boolean leftover =
          name.endsWith(Wal.TAIL_SUFFIX) || name.endsWith(DamagedSegments.DRAFT_SUFFIX);
      if (leftover && release.hasAge(directory.resolve(name), age)) {
        disk.delete(directory.resolve(name));
      }
    }
  }

  /** The file system refuses to delete a directory into which a racing writer has put a segment. */
  private void removeIfEmpty(Lane lane) throws IOException {
    ReleasedSegments released = new ReleasedSegments(wal, lane);
    List<Path> fences = released.fenceFiles();
    List<Path> directories = new ArrayList<>();
    Stream.of(SegmentStage.values()).forEach(stage -> directories.add(wal.directory(lane, stage)));
    directories.add(wal.damagedDirectory(lane));
    directories.add(new ConsumerCursors(wal, lane).directory());
    for (Path directory : directories) {
      if (!isEmpty(directory)) {
        return;
      }
    }
    if (!released.runs().isEmpty() || !release.hasAge(wal.directory(lane), ages.grace())) {
      return;
    }
    wal.syncStages(lane);
    // With no segment and no run left, they have no key to make void.
    for (Path fence : fences) {
      disk.delete(fence);
    }
    wal.markResolved(lane);
    directories.add(released.directory());
    directories.add(wal.directory(lane));
    try {
      for (Path directory : directories) {
        disk.delete(directory);
      }
    } catch (DirectoryNotEmptyException e) {
      LOG.debug("{} is in use again", lane, e);
    }
  }

  private static boolean isEmpty(Path directory) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      return !entries.iterator().hasNext();
    } catch (NoSuchFileException e) {
      return true;
    }
  }
}
