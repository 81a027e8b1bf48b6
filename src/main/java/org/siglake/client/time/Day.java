package org.siglake.client.time;

import java.time.Month;
import java.time.Year;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A date as a log wrote it, which may have no year, or be February 30. */
record Day(int year, int month, int day) {
  static final int NO_YEAR = 0;

  /** As in POSIX, a year of two digits lies from here on. */
  static final int FIRST_SHORT_YEAR = 1969;

  /** The server keeps times as nanoseconds in a long. */
  private static final int FIRST_YEAR = 1679;

  private static final int LAST_YEAR = 2261;

  /** Takes the year's digits, if any. Null if a number is out of range. */
  static @Nullable Day of(String digits, int month, int day) {
    int year = digits.isEmpty() ? NO_YEAR : Integer.parseInt(digits);
    if (digits.length() == 2) {
      year = FIRST_SHORT_YEAR + Math.floorMod(year - FIRST_SHORT_YEAR, 100);
    }
    boolean storable = digits.isEmpty() || (year >= FIRST_YEAR && year <= LAST_YEAR);
    return storable && month >= 1 && month <= 12 && day >= 1 && day <= 31
        ? new Day(year, month, day)
        : null;
  }

  /** Without a year, February 29 counts as a day. */
  boolean exists() {
    return day <= Month.of(month).length(Year.isLeap(year));
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%d-%02d-%02d", year, month, day);
  }
}
