package org.siglake.wal;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.siglake.storage.Disk;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes what a lane no longer needs. It takes no lock and needs no room on the disk, so any
 * process may run it at any time. Thread-safe.
 *
 * <p>A segment's age counts from its move to {@code committed}, which the file system stamps on it.
 * So the clock must agree with the file system's. Lock files are not its concern: a writer deletes
 * its own, and {@link WalRecovery} that of a writer that died.
 */
public final class WalCleaner {
  private static final Logger LOG = LoggerFactory.getLogger(WalCleaner.class);

  private final Wal wal;
  private final Disk disk;
  private final Clock clock;
  private final Duration grace;
  private final Duration ceiling;

  /**
   * A cleaner with two ages.
   *
   * @param grace how long a committed segment stays: longer than any query, job or drain may run
   * @param consumerCeiling how long it stays at most for a {@link SegmentConsumer} that lags, and
   *     how long an operator has to look at what recovery cut from a segment
   */
  public WalCleaner(Wal wal, Clock clock, Duration grace, Duration consumerCeiling) {
    this.wal = wal;
    this.disk = wal.disk();
    this.clock = clock;
    this.grace = grace;
    this.ceiling = Collections.max(List.of(grace, consumerCeiling));
  }

  /**
   * Cleans one lane, and removes it if nothing is left. A writer makes it again when it needs it.
   *
   * @return how many segments were deleted
   */
  public int clean(Lane lane) throws IOException {
    int deleted = deleteCommitted(lane);
    deleteLeftovers(lane);
    removeIfEmpty(lane);
    return deleted;
  }

  /**
   * Those of some writers that have ended and have no segment left in a lane, not even after a
   * power cut. Their watermarks can be dropped. The lane need not exist any more.
   */
  public Set<WriterId> finished(Lane lane, Collection<WriterId> writers) throws IOException {
    return wal.finished(lane, writers);
  }

  /** Each writer's segments go in order, so only the oldest that stays is looked at. */
  private int deleteCommitted(Lane lane) throws IOException {
    Cursors cursors = new Cursors(wal, lane);
    Map<String, Frontier> positions = cursors.all();
    Set<WriterId> kept = new HashSet<>();
    Set<String> overtaken = new HashSet<>();
    int deleted = 0;
    for (SegmentId id : new TreeSet<>(wal.list(lane, Stage.COMMITTED))) {
      if (kept.contains(id.writer())) {
        continue;
      }
      Path path = wal.path(lane, Stage.COMMITTED, id);
      List<String> lagging =
          positions.entrySet().stream()
              .filter(cursor -> !cursor.getValue().hasPassed(id))
              .map(Map.Entry::getKey)
              .toList();
      if (hasAge(path, lagging.isEmpty() ? grace : ceiling)) {
        lagging.stream().filter(overtaken::add).forEach(name -> warn(cursors, lane, name));
        disk.delete(path);
        deleted++;
      } else {
        kept.add(id.writer());
      }
    }
    // Again, for a disk that had no room even for an empty file.
    for (String name : overtaken) {
      cursors.markOvertaken(name);
    }
    return deleted;
  }

  private static void warn(Cursors cursors, Lane lane, String consumer) {
    LOG.warn("The consumer \"{}\" of {} lags too far, and loses segments.", consumer, lane);
    try {
      cursors.markOvertaken(consumer);
    } catch (IOException e) {
      LOG.debug("Cannot tell the consumer yet", e);
    }
  }

  private void deleteLeftovers(Lane lane) throws IOException {
    Path directory = wal.damagedDirectory(lane);
    for (String name : Wal.list(directory, Optional::of)) {
      boolean leftover =
          name.endsWith(Wal.TAIL_SUFFIX) || name.endsWith(DamagedSegments.DRAFT_SUFFIX);
      if (leftover && hasAge(directory.resolve(name), ceiling)) {
        disk.delete(directory.resolve(name));
      }
    }
  }

  /** The file system refuses to delete a directory into which a racing writer has put a segment. */
  private void removeIfEmpty(Lane lane) throws IOException {
    List<Path> directories = new ArrayList<>();
    Stream.of(Stage.values()).forEach(stage -> directories.add(wal.directory(lane, stage)));
    directories.add(wal.damagedDirectory(lane));
    directories.add(new Cursors(wal, lane).directory());
    for (Path directory : directories) {
      if (!isEmpty(directory)) {
        return;
      }
    }
    if (!hasAge(wal.directory(lane), grace)) {
      return;
    }
    wal.syncStages(lane);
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

  /** By the time of the last change to the inode, which a move sets and a copy cannot turn back. */
  private boolean hasAge(Path path, Duration age) throws IOException {
    try {
      Instant changed = ((FileTime) Files.getAttribute(path, "unix:ctime")).toInstant();
      return age.isZero() || !changed.plus(age).isAfter(clock.instant());
    } catch (NoSuchFileException e) {
      // Another cleaner is at work here.
      return false;
    }
  }
}
