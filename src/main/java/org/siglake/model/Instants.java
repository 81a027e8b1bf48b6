package org.siglake.model;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Sums on instants, and their form in tables: microseconds since the epoch. */
public final class Instants {
  private Instants() {}

  public static Instant ofMicros(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  /** The result saturates. */
  public static long toMicros(Instant time) {
    return TimeUnit.MICROSECONDS.convert(Duration.between(Instant.EPOCH, time));
  }

  /** Whether a period has passed. A clock that has stepped back by as much must hold nothing up. */
  public static boolean hasPassed(Duration period, Instant since, Instant now) {
    return Duration.between(since, now).abs().compareTo(period) >= 0;
  }
}
