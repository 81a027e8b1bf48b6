package org.siglake.logql.scan;

/**
 * Equal spans of time, each with its end and without its start, within which times do not matter.
 */
public record Buckets(long originMicros, long widthMicros) {
  /** No time within the period matters. */
  public static final Buckets ONE = new Buckets(0, 0);

  boolean isOne() {
    return widthMicros == 0;
  }
}
