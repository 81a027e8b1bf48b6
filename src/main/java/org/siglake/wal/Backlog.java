package org.siglake.wal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Consumer;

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

  /** What lies ahead of a frontier. */
  public record Pending(List<Segment> segments, List<SegmentId> unreadable) {
    public long rows() {
      return segments.stream().mapToLong(Segment::rows).sum();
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

  public boolean hasRowsAhead(Frontier frontier) throws IOException {
    return ahead(frontier, 1).rows() > 0;
  }

  private Pending ahead(Frontier frontier, int enough) throws IOException {
    List<Segment> segments = new ArrayList<>();
    List<SegmentId> unreadable = new ArrayList<>();
    Consumer<Segment> add =
        whole ->
            Optional.of(frontier.ahead(whole))
                .filter(rest -> rest.rows() > 0)
                .ifPresent(segments::add);
    for (SegmentId id : sealed) {
      try {
        if (segments.size() < enough && !frontier.hasPassed(id)) {
          wal.describe(lane, id).ifPresent(add);
        }
      } catch (UnreadableSegmentException e) {
        unreadable.add(id);
      }
    }
    active.stream().filter(segment -> !frontier.hasPassed(segment.id())).forEach(add);
    return new Pending(segments, unreadable);
  }
}
