package org.siglake.wal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;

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
  private final SortedSet<SegmentId> sealed;

  /**
   * What lies ahead of a frontier. An unreadable segment is missing, damaged or of a newer version.
   */
  public record Pending(List<Segment> segments, List<SegmentId> unreadable) {
    public boolean isEmpty() {
      return segments.isEmpty() && unreadable.isEmpty();
    }

    public long rows() {
      return segments.stream().mapToLong(Segment::rows).sum();
    }

    /** The segments that no unreadable one holds back. */
    public List<Segment> committable() {
      return segments.stream()
          .filter(segment -> unreadable.stream().noneMatch(bad -> bad.precedes(segment.id())))
          .toList();
    }
  }

  Backlog(Wal wal, Lane lane, List<Segment> active, SortedSet<SegmentId> sealed) {
    this.wal = wal;
    this.lane = lane;
    this.active = active.stream().filter(segment -> !sealed.contains(segment.id())).toList();
    this.sealed = Collections.unmodifiableSortedSet(sealed);
  }

  public Lane lane() {
    return lane;
  }

  public SortedSet<SegmentId> sealed() {
    return sealed;
  }

  public boolean isEmpty() {
    return active.isEmpty() && sealed.isEmpty();
  }

  /** A frontier, moved on past all of this backlog. */
  public Frontier skip(Frontier frontier) {
    return frontier.past(sealed).pastWritten(active);
  }

  public Pending ahead(Frontier frontier) throws IOException {
    return ahead(frontier, Integer.MAX_VALUE);
  }

  /** Whether anything at all waits beyond a frontier. It reads no more than it must. */
  public boolean reachesBeyond(Frontier frontier) throws IOException {
    return !ahead(frontier, 1).isEmpty();
  }

  private Pending ahead(Frontier frontier, int enough) throws IOException {
    List<Segment> whole = new ArrayList<>(active);
    whole.removeIf(segment -> frontier.hasPassed(segment.id()));
    List<SegmentId> unreadable = new ArrayList<>();
    List<SegmentId> damaged = sealed.isEmpty() ? List.of() : wal.markedDamaged(lane);
    int found = 0;
    for (SegmentId id : expectedSealed(frontier)) {
      try {
        if (damaged.contains(id)) {
          unreadable.add(id);
        } else if (found < enough) {
          Optional<Segment> segment = wal.describe(lane, id);
          segment.ifPresent(whole::add);
          found += segment.filter(it -> frontier.ahead(it).rows() > 0).isPresent() ? 1 : 0;
        }
      } catch (UnreadableSegmentException e) {
        unreadable.add(id);
      }
    }
    return new Pending(
        whole.stream().map(frontier::ahead).filter(rest -> rest.rows() > 0).toList(), unreadable);
  }

  /**
   * The listed segments ahead of a frontier, and the first of each run that is missing among them.
   */
  private List<SegmentId> expectedSealed(Frontier frontier) {
    List<SegmentId> ids = new ArrayList<>();
    Map<WriterId, SegmentId> next = new HashMap<>();
    for (SegmentId id : sealed) {
      if (!frontier.hasPassed(id)) {
        SegmentId expected = next.getOrDefault(id.writer(), frontier.next(id.writer()));
        if (!expected.equals(id) && active.stream().noneMatch(open -> open.id().equals(expected))) {
          ids.add(expected);
        }
        ids.add(id);
        next.put(id.writer(), id.successor());
      }
    }
    return ids;
  }
}
