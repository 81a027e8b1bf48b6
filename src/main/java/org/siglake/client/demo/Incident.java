package org.siglake.client.demo;

import java.time.Duration;
import java.time.Instant;

/** A release of payments shrinks its connection pool, on two pods of three, and is rolled back. */
record Incident(Instant start, Instant end) {
  static final String GOOD_VERSION = "2.13.4";
  static final String BAD_VERSION = "2.14.0";

  /** The pool is not empty at once: requests take this long to pile up. */
  private static final Duration BUILD_UP = Duration.ofMinutes(2);

  static Incident before(Instant now) {
    return new Incident(now.minus(Duration.ofMinutes(34)), now.minus(Duration.ofMinutes(21)));
  }

  boolean affects(int podNumber, Instant time) {
    return podNumber != 1 && !time.isBefore(start) && time.isBefore(end);
  }

  /** From 0 to 1. */
  double pressure(Instant time) {
    return time.isBefore(start) || !time.isBefore(end)
        ? 0
        : Math.min(1, Duration.between(start, time).toMillis() / (double) BUILD_UP.toMillis());
  }
}
