package org.siglake.benchmark;

import java.time.Duration;
import java.time.Instant;

/** A range of times, without its end, as each system spells it. */
record Period(Instant start, Instant end) {
  static Period hourBefore(Instant end) {
    return new Period(end.minus(Duration.ofHours(1)), end);
  }

  String sql() {
    return "timestamp >= '%s' AND timestamp < '%s'".formatted(start, end);
  }

  String logsQl() {
    return "_time:[%s, %s)".formatted(start, end);
  }
}
