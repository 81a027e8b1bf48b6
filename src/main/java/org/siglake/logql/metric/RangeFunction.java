package org.siglake.logql.metric;

import java.util.Locale;

/** What is made of the samples in a window. */
public enum RangeFunction {
  COUNT_OVER_TIME,
  RATE,
  BYTES_OVER_TIME,
  BYTES_RATE,
  ABSENT_OVER_TIME,
  SUM_OVER_TIME,
  RATE_COUNTER,
  AVG_OVER_TIME,
  MIN_OVER_TIME,
  MAX_OVER_TIME,
  FIRST_OVER_TIME,
  LAST_OVER_TIME,
  STDVAR_OVER_TIME,
  STDDEV_OVER_TIME,
  QUANTILE_OVER_TIME;

  boolean needsUnwrap() {
    return compareTo(SUM_OVER_TIME) >= 0;
  }

  boolean takesUnwrap() {
    return needsUnwrap() || this == RATE || this == ABSENT_OVER_TIME;
  }

  boolean takesGrouping() {
    return compareTo(AVG_OVER_TIME) >= 0;
  }

  /** Whether the sum of its series is its value for all their samples together. */
  boolean isAdditive() {
    return countsBytes() || this == COUNT_OVER_TIME || this == RATE || this == SUM_OVER_TIME;
  }

  boolean countsBytes() {
    return this == BYTES_OVER_TIME || this == BYTES_RATE;
  }

  boolean needsEveryValue() {
    return this == QUANTILE_OVER_TIME || this == RATE_COUNTER;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
