package org.siglake.mapping;

/** A range of event times in microseconds since the epoch, both ends included. */
public record TimeRange(long minMicros, long maxMicros) {
  public static final TimeRange ALL = new TimeRange(Long.MIN_VALUE, Long.MAX_VALUE);
  public static final TimeRange EMPTY = new TimeRange(Long.MAX_VALUE, Long.MIN_VALUE);

  /** The smallest range that holds both. */
  public TimeRange span(TimeRange other) {
    return new TimeRange(
        Math.min(minMicros, other.minMicros), Math.max(maxMicros, other.maxMicros));
  }

  public TimeRange intersect(TimeRange other) {
    return new TimeRange(
        Math.max(minMicros, other.minMicros), Math.min(maxMicros, other.maxMicros));
  }

  public boolean overlaps(TimeRange other) {
    return Math.max(minMicros, other.minMicros) <= Math.min(maxMicros, other.maxMicros);
  }
}
