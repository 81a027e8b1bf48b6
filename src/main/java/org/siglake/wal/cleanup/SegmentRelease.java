package org.siglake.wal.cleanup;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOFunction;
import org.siglake.wal.BacklogSize;
import org.siglake.wal.ConsumerCursors;
import org.siglake.wal.Frontier;
import org.siglake.wal.KeyedFrame;
import org.siglake.wal.Lane;
import org.siglake.wal.ReleasedSegments;
import org.siglake.wal.UnreadableSegmentException;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.format.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.unit.DataSize;

/**
 * Deletes committed segments, and later what was kept of them. It takes no lock, so any process may
 * run it at any time. Thread-safe.
 *
 * <p>A segment's age counts from its move to {@code committed}, which the file system stamps on it.
 * So the clock must agree with the file system's.
 */
record SegmentRelease(Wal wal, DiskFloor floor, Clock clock, WalCleaner.Ages ages) {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentRelease.class);

  /** Long enough for another server to publish its holds, even by a clock that is well off. */
  private static final Duration USUAL_AGE = Duration.ofMinutes(1);

  private static final Duration AGE_ON_A_LOW_DISK = SegmentHolds.CYCLE.multipliedBy(4);

  /** More keys than this would not fit a server's memory anyway. */
  private static final long MAX_KEY_BYTES = DataSize.ofMegabytes(128).toBytes();

  /** The keys of so many segments are in memory at once. */
  private static final int SEGMENTS_PER_RUN = 32;

  /** Returns how many segments it deleted. */
  int deleteCommitted(Lane lane, IOFunction<Lane, Frontier> table, SegmentHolds holds)
      throws IOException {
    ConsumerCursors cursors = new ConsumerCursors(wal, lane);
    Map<SegmentId, List<String>> due = due(lane, cursors.all());
    if (due.isEmpty()) {
      return 0;
    }
    // After the listing, so that the table can only be further on.
    Frontier frontier = table.apply(lane);
    SegmentHolds.Held held = holds.held();
    due.keySet().removeIf(id -> !frontier.hasPassed(id) || held.has(lane, id));
    Set<String> overtaken = due.values().stream().flatMap(List::stream).collect(Collectors.toSet());
    overtaken.forEach(name -> warn(cursors, lane, name));
    for (List<SegmentId> ids :
        due.keySet().stream().collect(Collectors.groupingBy(SegmentId::writer)).values()) {
      for (List<SegmentId> run : Lists.partition(ids, SEGMENTS_PER_RUN)) {
        release(lane, run);
      }
    }
    // Again, for a disk that had no room even for an empty file.
    for (String name : overtaken) {
      cursors.markOvertaken(name);
    }
    return due.size();
  }

  /**
   * Deletes the runs whose keys have expired. A writer's last run stays for the grace, which is as
   * long as an old copy of the catalog could still find its files.
   */
  void deleteExpiredRuns(Lane lane) throws IOException {
    List<ReleasedSegments.Run> runs = new ReleasedSegments(wal, lane).runs();
    if (runs.isEmpty()) {
      return;
    }
    // Rows that wait are yet to be compared with those that came within the window before them.
    Instant now = clock.instant();
    Instant oldestWaiting = BacklogSize.of(wal, lane).map(BacklogSize::oldest).orElse(now);
    Duration window = ages.dedupWindow().plus(Duration.between(oldestWaiting, now).abs());
    Map<WriterId, ReleasedSegments.Run> lasts = new HashMap<>();
    runs.forEach(run -> lasts.put(run.last().writer(), run));
    runs.sort(Comparator.comparingLong(run -> -run.file().toFile().lastModified()));
    long room = floor.isLow() ? floor.floorBytes() / 8 : MAX_KEY_BYTES;
    for (ReleasedSegments.Run run : runs) {
      long bytes = run.file().toFile().length();
      room -= bytes;
      boolean inWindow = bytes > 0 && !hasAge(run.file(), window);
      if ((!inWindow || room < 0)
          && (!lasts.containsValue(run) || hasAge(run.file(), ages.grace()))) {
        if (inWindow && floor.isLow()) {
          LOG.warn("The disk is low, so {} forgets its oldest keys early.", lane);
        }
        wal.disk().delete(run.file());
      }
    }
  }

  /** By the time of the last change to the inode, which a move sets and a copy cannot turn back. */
  boolean hasAge(Path path, Duration age) throws IOException {
    try {
      Instant changed = ((FileTime) Files.getAttribute(path, "unix:ctime")).toInstant();
      return age.isZero() || !changed.plus(age).isAfter(clock.instant());
    } catch (NoSuchFileException e) {
      // Another cleaner is at work here.
      return false;
    }
  }

  /** The segments that are old enough, in order, each with the consumers that would lose it. */
  private Map<SegmentId, List<String>> due(Lane lane, Map<String, Frontier> consumers)
      throws IOException {
    Duration age = Comparators.min(ages.grace(), floor.isLow() ? AGE_ON_A_LOW_DISK : USUAL_AGE);
    Map<SegmentId, List<String>> due = new TreeMap<>();
    Set<WriterId> kept = new HashSet<>();
    for (SegmentId id : new TreeSet<>(wal.list(lane, SegmentStage.COMMITTED))) {
      if (kept.contains(id.writer())) {
        continue;
      }
      List<String> lagging =
          consumers.entrySet().stream()
              .filter(cursor -> !cursor.getValue().hasPassed(id))
              .map(Map.Entry::getKey)
              .toList();
      Path path = wal.path(lane, SegmentStage.COMMITTED, id);
      if (hasAge(path, lagging.isEmpty() ? age : ages.consumerCeiling())) {
        due.put(id, lagging);
      } else {
        kept.add(id.writer());
      }
    }
    return due;
  }

  private void release(Lane lane, List<SegmentId> run) throws IOException {
    List<KeyedFrame> keys = new ArrayList<>();
    List<SegmentId> found = new ArrayList<>();
    for (SegmentId id : run) {
      try {
        keys.addAll(KeyedFrame.of(wal, wal.describe(lane, id).orElseThrow()));
        found.add(id);
      } catch (UnreadableSegmentException e) {
        LOG.debug("Another cleaner has the keys of {}, or a newer release", id, e);
      } catch (IOException e) {
        LOG.warn("Deleting segment {} of {} without its keys: {}", id, lane, e.toString());
        found.add(id);
      }
    }
    try {
      if (!found.isEmpty()) {
        new ReleasedSegments(wal, lane).add(found.get(0), found.get(found.size() - 1), keys);
      }
    } catch (IOException e) {
      // A disk that is full must be freed all the same.
      if (!keys.isEmpty() && !floor.isLow()) {
        throw e;
      }
      LOG.warn("Keeping no record of some committed segments of {}: {}", lane, e.toString());
    }
    for (SegmentId id : run) {
      wal.disk().delete(wal.path(lane, SegmentStage.COMMITTED, id));
    }
  }

  private static void warn(ConsumerCursors cursors, Lane lane, String consumer) {
    LOG.warn("The consumer \"{}\" of {} lags too far, and loses segments.", consumer, lane);
    try {
      cursors.markOvertaken(consumer);
    } catch (IOException e) {
      LOG.debug("Cannot tell the consumer yet", e);
    }
  }
}
