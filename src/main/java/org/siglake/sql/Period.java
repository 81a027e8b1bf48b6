package org.siglake.sql;

import com.google.common.primitives.Longs;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.TimeRange;

/** From one time up to, but without, another. Both are nanoseconds since 1970. */
public record Period(long from, long to) {
  /** As much of a range as nanoseconds can tell. */
  public static Period of(TimeRange times) {
    long most = Long.MAX_VALUE / 1000 - 1;
    return new Period(
        Longs.constrainToRange(times.minMicros(), -most, most) * 1000,
        (Longs.constrainToRange(times.maxMicros(), -most, most) + 1) * 1000);
  }

  public boolean isEmpty() {
    return from >= to;
  }

  public TimeRange micros() {
    return new TimeRange(EventTime.toMicros(from), EventTime.toMicros(to - 1));
  }
}
