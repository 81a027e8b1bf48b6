package org.siglake.logql.metric;

/** The times at which a metric is evaluated, in nanoseconds. Several must be whole microseconds. */
public record Steps(long start, long width, int count) {
  public static Steps at(long time) {
    return new Steps(time, 0, 1);
  }

  public long time(int step) {
    return start + step * width;
  }
}
