package org.siglake.wal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.WriterId;

/**
 * The segments of a lane that were not marked as committed at one moment. Immutable.
 *
 * <p>Take it before loading the table. A segment that it lacks had then been committed already, and
 * the table's frontier tells which of those that it has were.
 */
public final class Backlog {
  private final Wal wal;
  private final Lane lane;
  private final List<Segment> active;

  /** Why each of the other active segments cannot be read. */
  private final Map<SegmentId, String> unreadable;

  private final SortedSet<SegmentId> sealed;

  /**
   * What lies ahead of a frontier.
   *
   * @param segments those that have rows to read
   * @param damaged those that have lost rows, whether or not any are left
   * @param obstacles why each segment that is missing, or of a newer version, cannot be read
   */
  public record Pending(
      List<Segment> segments, List<Segment> damaged, SortedMap<SegmentId, String> obstacles) {
    public boolean isEmpty() {
      return segments.isEmpty() && damaged.isEmpty() && obstacles.isEmpty();
    }

    public long rows() {
      return segments.stream().mapToLong(Segment::rows).sum();
    }

    /** The segments that no unreadable one holds back. */
    public List<Segment> committable() {
      return segments.stream()
          .filter(
              segment -> obstacles.keySet().stream().noneMatch(bad -> bad.precedes(segment.id())))
          .toList();
    }
  }

  /** One writer's sealed segments from a frontier on, in order, and what was in their way. */
  public record Run(List<Segment> segments, SortedMap<SegmentId, String> obstacles) {}

  /** How far to follow a writer. */
  private record Reach(long bytes, long rows, boolean pastGaps) {}

  Backlog(
      Wal wal,
      Lane lane,
      List<Segment> active,
      Map<SegmentId, String> unreadable,
      SortedSet<SegmentId> sealed) {
    this.wal = wal;
    this.lane = lane;
    this.active = active.stream().filter(segment -> !sealed.contains(segment.id())).toList();
    this.unreadable = Map.copyOf(unreadable);
    this.sealed = Collections.unmodifiableSortedSet(sealed);
  }

  public Lane lane() {
    return lane;
  }

  public SortedSet<SegmentId> sealed() {
    return sealed;
  }

  public boolean isEmpty() {
    return active.isEmpty() && unreadable.isEmpty() && sealed.isEmpty();
  }

  /** A frontier, moved on past all of this backlog. */
  public Frontier skip(Frontier frontier) {
    return frontier.past(sealed).pastWritten(active);
  }

  public Pending ahead(Frontier frontier) throws IOException {
    return ahead(frontier, Long.MAX_VALUE);
  }

  /** Whether anything at all waits beyond a frontier. It reads no more than it must. */
  public boolean reachesBeyond(Frontier frontier) throws IOException {
    return !ahead(frontier, 1).isEmpty();
  }

  /** What a commit may take of each writer: segments without a gap, until they reach a size. */
  public List<Run> runs(Frontier frontier, long bytes) throws IOException {
    return walk(frontier, new Reach(bytes, Long.MAX_VALUE, false));
  }

  private Pending ahead(Frontier frontier, long enoughRows) throws IOException {
    List<Segment> segments = new ArrayList<>();
    active.stream()
        .filter(segment -> !frontier.hasPassed(segment.id()))
        .forEach(segment -> segments.add(frontier.ahead(segment)));
    SortedMap<SegmentId, String> obstacles = new TreeMap<>(unreadable);
    obstacles.keySet().removeIf(frontier::hasPassed);
    for (Run run : walk(frontier, new Reach(Long.MAX_VALUE, enoughRows, true))) {
      segments.addAll(run.segments());
      obstacles.putAll(run.obstacles());
    }
    return new Pending(
        segments.stream().filter(segment -> segment.rows() > 0).toList(),
        segments.stream().filter(Segment::lacksRows).toList(),
        obstacles);
  }

  private List<Run> walk(Frontier frontier, Reach reach) throws IOException {
    SortedMap<WriterId, SegmentId> lasts = new TreeMap<>();
    sealed.forEach(id -> lasts.put(id.writer(), id));
    List<Run> runs = new ArrayList<>();
    for (SegmentId last : lasts.values()) {
      runs.add(walk(frontier, last, reach));
    }
    return runs;
  }

  /** By number, since a listing may miss a segment that is sealed meanwhile, yet show the next. */
  private Run walk(Frontier frontier, SegmentId last, Reach reach) throws IOException {
    Run run = new Run(new ArrayList<>(), new TreeMap<>());
    long bytes = 0;
    long rows = 0;
    SegmentId id = frontier.next(last.writer());
    while (!last.precedes(id) && bytes < reach.bytes() && rows < reach.rows()) {
      Segment segment = null;
      try {
        segment = isActive(id) ? null : wal.describe(lane, id).map(frontier::ahead).orElse(null);
      } catch (UnreadableSegmentException e) {
        run.obstacles().put(id, String.valueOf(e.getMessage()));
      }
      if (segment != null) {
        run.segments().add(segment);
        bytes += segment.summary().plainLength();
        rows += segment.rows();
      } else if (!reach.pastGaps()) {
        break;
      }
      // A gap may be millions wide, and its first number stands for all of it.
      boolean inGap = run.obstacles().containsKey(id) && !sealed.contains(id);
      id = inGap ? sealed.tailSet(id).first() : id.successor();
    }
    return run;
  }

  private boolean isActive(SegmentId id) {
    return active.stream().anyMatch(segment -> segment.id().equals(id));
  }
}
