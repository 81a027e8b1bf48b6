package org.siglake.compaction;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.siglake.table.PendingDeletes;
import org.siglake.table.TableState;
import org.siglake.wal.Backlog;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.SegmentId;
import org.siglake.wal.SegmentSummary;
import org.siglake.wal.UnreadableSegmentException;
import org.siglake.wal.Wal;
import org.siglake.wal.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the segments of a lane's next commit. Not thread-safe. */
final class BatchPlanner {
  private static final Logger LOG = LoggerFactory.getLogger(BatchPlanner.class);

  private final Wal wal;
  private final DrainSettings settings;
  private final int maxSlices;
  private final Clock clock;
  private final DrainMetrics metrics;
  private final Map<Lane, Set<SegmentId>> held = new HashMap<>();

  BatchPlanner(Wal wal, DrainSettings settings, int maxSlices, Clock clock, DrainMetrics metrics) {
    this.wal = wal;
    this.settings = settings;
    this.maxSlices = maxSlices;
    this.clock = clock;
    this.metrics = metrics;
  }

  /**
   * The rows of one commit.
   *
   * @param cut those of the segments that have more rows, beyond the fence of a delete task
   */
  record Batch(List<Segment> segments, List<Segment> cut) {}

  /** Each writer's segments in order from the table's frontier, up to the size of a batch. */
  Batch next(Backlog backlog, TableState table) throws IOException {
    Optional<Frontier> fence = PendingDeletes.limit(table);
    Batch batch = new Batch(new ArrayList<>(), new ArrayList<>());
    Map<WriterId, List<SegmentId>> byWriter =
        backlog.sealed().stream().collect(Collectors.groupingBy(SegmentId::writer));
    List<List<Segment>> runs = new ArrayList<>();
    for (List<SegmentId> ids : byWriter.values()) {
      runs.add(run(backlog.lane(), ids, table.frontier()));
    }
    // The writer that has waited longest goes first, so that a busy one starves no other.
    runs.removeIf(List::isEmpty);
    runs.sort(Comparator.comparing(run -> run.get(0).summary().created()));
    long bytes = 0;
    for (Segment segment : runs.stream().flatMap(List::stream).toList()) {
      Optional<Segment> part = fence.isEmpty() ? Optional.of(segment) : fence.get().behind(segment);
      if (part.isPresent() && !isFull(bytes)) {
        batch.segments().add(part.get());
        bytes += part.get().end();
        if (part.get().end() < segment.end()) {
          batch.cut().add(part.get());
        }
      }
    }
    return batch;
  }

  /** A drain that is behind takes several times the usual size, and a thread for each. */
  int slices(Batch batch) {
    double bytes = batch.segments().stream().mapToLong(Segment::end).sum();
    return (int)
        Math.max(
            1, Math.min(maxSlices, Math.round(bytes / (double) settings.maxBytes().toBytes())));
  }

  boolean isDue(List<Segment> batch) {
    Instant now = clock.instant();
    List<SegmentSummary> summaries = batch.stream().map(Segment::summary).toList();
    return summaries.stream().mapToLong(SegmentSummary::length).sum()
            >= settings.maxBytes().toBytes()
        || summaries.stream()
            .anyMatch(summary -> summary.urgent() || summary.isOlderThan(settings.maxAge(), now));
  }

  /** Leaves a segment, and with it the later ones of its writer, alone until the next start. */
  void hold(Lane lane, SegmentId id, String problem) {
    if (held.computeIfAbsent(lane, key -> new HashSet<>()).add(id)) {
      metrics.failed();
      LOG.error("{} Its writer's later segments in {} wait behind it.", problem, lane);
    }
  }

  boolean holdsAny() {
    return !held.isEmpty();
  }

  private List<Segment> run(Lane lane, List<SegmentId> ids, Frontier frontier) throws IOException {
    WriterId writer = ids.get(0).writer();
    List<Segment> run = new ArrayList<>();
    long bytes = 0;
    SegmentId expected = frontier.next(writer);
    for (SegmentId id : ids) {
      if (frontier.hasPassed(id)) {
        continue;
      }
      if (isFull(bytes) || held.getOrDefault(lane, Set.of()).contains(expected)) {
        break;
      }
      // By number, not from the listing, which may have missed a segment that was being sealed.
      Optional<Segment> segment = describe(lane, expected);
      if (segment.isEmpty()) {
        break;
      }
      run.add(frontier.ahead(segment.get()));
      bytes += segment.get().summary().length();
      expected = expected.successor();
    }
    return run;
  }

  private Optional<Segment> describe(Lane lane, SegmentId id) throws IOException {
    try {
      return wal.describe(lane, id);
    } catch (UnreadableSegmentException e) {
      hold(lane, id, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  private boolean isFull(long bytes) {
    return bytes / maxSlices >= settings.maxBytes().toBytes();
  }
}
