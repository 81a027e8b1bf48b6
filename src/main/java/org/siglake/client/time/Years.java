package org.siglake.client.time;

import java.time.Duration;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/** Counts the turns of the year in a log whose times have no year. Not thread-safe. */
final class Years {
  static final long SECONDS = Duration.ofDays(366).toSeconds();

  /** How far over New Year a line may lie and be merely out of order. */
  private static final long DISORDER = Duration.ofDays(1).toSeconds();

  private final int direction;
  private @Nullable LogTime previous;
  private int years;
  private long newest = Long.MIN_VALUE;
  private @Nullable Integer yearsToLeapDay;

  /** Takes 1 for a log that runs oldest first, and -1 for one that runs newest first. */
  Years(int direction) {
    this.direction = direction;
  }

  /** How many years this time, the next in the log, lies after the year of the first. */
  int advanceTo(LogTime time) {
    long step = previous == null ? 0 : direction * (time.secondOfYear() - previous.secondOfYear());
    years += step < -SECONDS / 2 ? direction : step > SECONDS - DISORDER ? -direction : 0;
    previous = time;
    newest = Math.max(newest, years * SECONDS + time.secondOfYear());
    if (time.day().month() == 2 && time.day().day() == 29) {
      yearsToLeapDay = years;
    }
    return years;
  }

  /** The year of the first time, such that none is after the limit and February 29 exists. */
  int firstYear(LogTime limit) {
    int year = limit.day().year() + (int) Math.floorDiv(limit.secondOfYear() - newest, SECONDS);
    while (yearsToLeapDay != null && !Year.isLeap(year + yearsToLeapDay)) {
      year--;
    }
    return year;
  }
}
