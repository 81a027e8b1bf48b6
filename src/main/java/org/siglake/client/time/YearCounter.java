package org.siglake.client.time;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Counts the turns of the year in a log whose times have no year. Not thread-safe. */
final class YearCounter {
  private static final long YEAR = Duration.ofDays(366).toSeconds();

  /** How far back over New Year a line may lie and be merely out of order. */
  private static final long DISORDER = Duration.ofDays(1).toSeconds();

  private @Nullable LogTime previous;
  private int years;

  /** How many years this time, the next in the log, lies after the year of the first. */
  int advanceTo(LogTime time) {
    long step = previous == null ? 0 : time.secondOfYear() - previous.secondOfYear();
    if (step < -YEAR / 2) {
      years++;
    } else if (step > YEAR - DISORDER) {
      years--;
    }
    previous = time;
    return years;
  }
}
