package org.siglake.wal;

import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.siglake.wal.format.SegmentFormat;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.WriterId;

/**
 * How far a lane's rows are done with, because they are committed or their index was deleted. It is
 * a position for each writer, never a time: clocks disagree. Immutable.
 */
public final class Frontier {
  private static final Position FIRST = Position.startOf(1);

  public static final Frontier START = new Frontier(new TreeMap<>());

  private final SortedMap<WriterId, Position> positions;

  /** The first frame that is not done with, and how many rows its segment has before it. */
  private record Position(long segment, long offset, long rows) {
    static Position startOf(long segment) {
      return new Position(segment, SegmentFormat.HEADER_BYTES, 0);
    }

    Position orLater(Position other) {
      boolean later = segment == other.segment ? offset > other.offset : segment > other.segment;
      return later ? this : other;
    }
  }

  private Frontier(SortedMap<WriterId, Position> positions) {
    this.positions = positions;
  }

  /** Reads what {@link #toString} writes. */
  public static Frontier parse(String text) {
    SortedMap<WriterId, Position> positions = new TreeMap<>();
    for (String line : text.lines().toList()) {
      String[] words = line.split(" ", -1);
      positions.put(
          new WriterId(words[0]),
          new Position(
              Long.parseLong(words[1]), Long.parseLong(words[2]), Long.parseLong(words[3])));
    }
    return new Frontier(positions);
  }

  /** This frontier, moved on past these segments and all that their writers wrote before. */
  public Frontier past(Collection<SegmentId> segments) {
    SortedMap<WriterId, Position> moved = new TreeMap<>(positions);
    for (SegmentId id : segments) {
      moved.merge(id.writer(), Position.startOf(id.number() + 1), Position::orLater);
    }
    return new Frontier(moved);
  }

  /** This frontier, moved on past what has been written of segments that may still grow. */
  public Frontier pastWritten(Collection<Segment> active) {
    SortedMap<WriterId, Position> moved = new TreeMap<>(positions);
    for (Segment segment : active) {
      Position end = new Position(segment.id().number(), segment.end(), segment.summary().rows());
      moved.merge(segment.id().writer(), end, Position::orLater);
    }
    return new Frontier(moved);
  }

  /** This frontier, moved on to a frame, before which it does not know the number of rows. */
  public Frontier upTo(SegmentId id, long position) {
    SortedMap<WriterId, Position> moved = new TreeMap<>(positions);
    moved.merge(id.writer(), new Position(id.number(), position, 0), Position::orLater);
    return new Frontier(moved);
  }

  /** For each writer, the later of the two positions. */
  public Frontier orLater(Frontier other) {
    SortedMap<WriterId, Position> later = new TreeMap<>(positions);
    other.positions.forEach((writer, at) -> later.merge(writer, at, Position::orLater));
    return new Frontier(later);
  }

  /** The positions that lie inside a segment, which a watermark cannot express. */
  public Frontier withinSegments() {
    SortedMap<WriterId, Position> inner = new TreeMap<>(positions);
    inner.values().removeIf(at -> at.offset() == SegmentFormat.HEADER_BYTES);
    return new Frontier(inner);
  }

  /** The writers of which it has passed anything. */
  public Set<WriterId> writers() {
    return Set.copyOf(positions.keySet());
  }

  Frontier without(Set<WriterId> writers) {
    SortedMap<WriterId, Position> rest = new TreeMap<>(positions);
    rest.keySet().removeAll(writers);
    return new Frontier(rest);
  }

  /** The writer's first segment that is not wholly behind the frontier. */
  public SegmentId next(WriterId writer) {
    return new SegmentId(writer, positions.getOrDefault(writer, FIRST).segment());
  }

  public boolean hasPassed(SegmentId id) {
    return id.number() < next(id.writer()).number();
  }

  /** Whether it has passed the frame at a position. */
  public boolean hasPassed(SegmentId id, long position) {
    Position at = positions.getOrDefault(id.writer(), FIRST);
    return id.number() == at.segment() ? position < at.offset() : hasPassed(id);
  }

  /** What lies ahead of the frontier in a segment that it has not passed. */
  public Segment ahead(Segment whole) {
    Position at = positions.getOrDefault(whole.id().writer(), FIRST);
    if (at.segment() != whole.id().number()) {
      return whole;
    }
    // A power cut may have left the segment shorter than it was when the frontier was drawn.
    return whole.from(Math.min(at.offset(), whole.end()), at.rows());
  }

  /** What lies behind the frontier in a segment, if anything does. */
  public Optional<Segment> behind(Segment segment) {
    Position at = positions.getOrDefault(segment.id().writer(), FIRST);
    if (hasPassed(segment.id())) {
      return Optional.of(segment);
    }
    if (at.segment() != segment.id().number() || at.offset() <= segment.start()) {
      return Optional.empty();
    }
    return Optional.of(
        at.offset() >= segment.end() ? segment : segment.upTo(at.offset(), at.rows()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Frontier frontier && positions.equals(frontier.positions);
  }

  @Override
  public int hashCode() {
    return positions.hashCode();
  }

  /** A line for each writer: its id, a segment's number, an offset, and the rows before that. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    positions.forEach(
        (writer, at) ->
            text.append(writer + " " + at.segment() + " " + at.offset() + " " + at.rows() + "\n"));
    return text.toString();
  }
}
