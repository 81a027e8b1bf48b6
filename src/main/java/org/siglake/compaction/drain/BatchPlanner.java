package org.siglake.compaction.drain;

import com.google.common.math.LongMath;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.siglake.compaction.CompactionSettings;
import org.siglake.model.Instants;
import org.siglake.table.TableState;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.wal.Backlog;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.cleanup.DiskFloor;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentSummary;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the segments of a lane's next commit. Not thread-safe. */
final class BatchPlanner {
  private static final Logger LOG = LoggerFactory.getLogger(BatchPlanner.class);

  /** By then clean-up has deleted the segments of a commit from a disk that is low. */
  private static final Duration RELEASE_TIME = Duration.ofSeconds(5);

  private final CompactionSettings settings;
  private final DiskFloor floor;
  private final BatchWriter.Limits limits;
  private final int maxSlices;
  private final Clock clock;
  private final DrainMetrics metrics;
  private final Map<Lane, Set<SegmentId>> held = new HashMap<>();

  /** When each lane last added files to a disk that is nearly full. */
  private final Map<Lane, Instant> crowded = new HashMap<>();

  BatchPlanner(
      CompactionSettings settings,
      DiskFloor floor,
      BatchWriter.Limits limits,
      int maxSlices,
      Clock clock,
      DrainMetrics metrics) {
    this.settings = settings;
    this.floor = floor;
    this.limits = limits;
    this.maxSlices = maxSlices;
    this.clock = clock;
    this.metrics = metrics;
  }

  /**
   * The rows of one commit.
   *
   * @param cut those of the segments that have more rows, beyond the fence of a delete task
   */
  record Batch(List<Segment> segments, List<Segment> cut) {
    /** The segments that the commit finishes. */
    List<Segment> whole() {
      return segments.stream().filter(segment -> !cut.contains(segment)).toList();
    }
  }

  /** Each writer's segments in order from the table's frontier, up to the size of a batch. */
  Batch next(Backlog backlog, TableState table) throws IOException {
    long fullBytes = Math.min(fullBytes(), floor.commitBytes());
    Optional<Frontier> fence = PendingDeletes.limit(table);
    Batch batch = new Batch(new ArrayList<>(), new ArrayList<>());
    List<List<Segment>> runs = new ArrayList<>();
    Map<SegmentId, String> obstacles = new HashMap<>();
    for (Backlog.Run run : backlog.runs(table.frontier(), fullBytes)) {
      runs.add(run.segments());
      obstacles.putAll(run.obstacles());
    }
    hold(backlog.lane(), obstacles);
    // The writer that has waited longest goes first, so that a busy one starves no other.
    runs.removeIf(List::isEmpty);
    runs.sort(Comparator.comparing(run -> run.get(0).summary().created()));
    long bytes = 0;
    for (Segment segment : runs.stream().flatMap(List::stream).toList()) {
      Optional<Segment> part = fence.isEmpty() ? Optional.of(segment) : fence.get().behind(segment);
      if (part.isPresent() && bytes < fullBytes) {
        batch.segments().add(part.get());
        bytes += part.get().summary().plainLength();
        if (part.get().end() < segment.end()) {
          batch.cut().add(part.get());
        }
      }
    }
    return batch;
  }

  BatchWriter.Limits limits() {
    return limits;
  }

  /** A drain that is behind takes several times the usual size, and a thread for each. */
  int slices(Batch batch) {
    double bytes = batch.segments().stream().mapToLong(Segment::plainBytes).sum();
    return (int)
        Math.max(
            1,
            Math.min(maxSlices, Math.round(bytes / (double) settings.commitMaxBytes().toBytes())));
  }

  void noteCommit(Lane lane) {
    if (floor.isNearlyFull()) {
      crowded.put(lane, clock.instant());
    }
  }

  boolean isDue(Lane lane, List<Segment> batch) {
    Instant now = clock.instant();
    // Files take about as much room as their segments, which go a little later. A drain that
    // did not wait for that would fill the disk.
    crowded.values().removeIf(at -> Instants.hasPassed(RELEASE_TIME, at, now));
    if (crowded.containsKey(lane)) {
      return false;
    }
    List<SegmentSummary> summaries = batch.stream().map(Segment::summary).toList();
    return floor.isLow()
        || summaries.stream().mapToLong(SegmentSummary::plainLength).sum()
            >= Math.min(settings.commitMaxBytes().toBytes(), floor.commitBytes())
        || summaries.stream()
            .anyMatch(
                summary -> summary.urgent() || summary.isOlderThan(settings.commitMaxAge(), now));
  }

  /** Whether a segment that is missing, or of a newer version, was in the way of some lane. */
  boolean holdsAny() {
    return !held.isEmpty();
  }

  /** Forgets what was in the way of a lane that has nothing more to commit. */
  void release(Lane lane) {
    held.remove(lane);
  }

  /** Each is reported once, and looked for again each time: a missing one may only be late. */
  private void hold(Lane lane, Map<SegmentId, String> obstacles) {
    Set<SegmentId> known = held.getOrDefault(lane, Set.of());
    obstacles.forEach(
        (id, problem) -> {
          if (!known.contains(id)) {
            metrics.failures.increment();
            LOG.error("{} Its writer's later segments wait behind it.", problem);
          }
        });
    if (obstacles.isEmpty()) {
      release(lane);
    } else {
      held.put(lane, obstacles.keySet());
    }
  }

  private long fullBytes() {
    return LongMath.saturatedMultiply(settings.commitMaxBytes().toBytes(), maxSlices);
  }
}
