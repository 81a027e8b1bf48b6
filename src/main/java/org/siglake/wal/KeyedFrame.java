package org.siglake.wal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.siglake.mapping.frame.FrameKeys;
import org.siglake.wal.format.Frame;
import org.siglake.wal.format.SegmentId;

/** The keys of a frame, and where it was written. */
public record KeyedFrame(Place place, FrameKeys keys) {
  /** A frame of a lane. In their order, the earliest of equal rows is the one that is kept. */
  public record Place(long arrivalNanos, SegmentId segment, long position)
      implements Comparable<Place> {
    private static final Comparator<Place> ORDER =
        Comparator.comparingLong(Place::arrivalNanos)
            .thenComparing(Place::segment)
            .thenComparingLong(Place::position);

    /** One writer's frames were taken in the order of their writing, whatever the clock said. */
    public boolean cameBefore(Place other) {
      if (!segment.writer().equals(other.segment.writer())) {
        return compareTo(other) < 0;
      }
      return segment.equals(other.segment)
          ? position < other.position
          : segment.precedes(other.segment);
    }

    @Override
    public int compareTo(Place other) {
      return ORDER.compare(this, other);
    }
  }

  public KeyedFrame(SegmentId segment, long position, FrameKeys keys) {
    this(new Place(keys.arrivalNanos(), segment, position), keys);
  }

  /** The intact frames of a segment that have keys. */
  public static List<KeyedFrame> of(Wal wal, Segment segment) throws IOException {
    List<KeyedFrame> frames = new ArrayList<>();
    if (segment.summary().keyed()) {
      try (SegmentFile file = wal.openAnywhere(segment.lane(), segment.id())) {
        long position = segment.start();
        while (position < segment.end()) {
          Optional<Frame> frame = file.frame(position);
          if (frame.isPresent() && !frame.get().rows().keys().isEmpty()) {
            frames.add(new KeyedFrame(segment.id(), position, frame.get().rows().keys()));
          }
          position =
              frame.isPresent() ? position + frame.get().length() : file.nextIntactFrame(position);
        }
      }
    }
    return frames;
  }
}
