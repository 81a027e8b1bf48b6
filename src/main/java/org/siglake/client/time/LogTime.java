package org.siglake.client.time;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A time as a log wrote it.
 *
 * @param year {@link #NO_YEAR} if the log left it out
 * @param end the index in the line of the character after the time
 */
public record LogTime(
    int year, int month, int day, LocalTime clock, @Nullable ZoneOffset offset, int end) {
  static final int NO_YEAR = 0;

  public boolean lacksYear() {
    return year == NO_YEAR;
  }

  LocalDateTime inYear(int year) {
    return LocalDate.of(year, month, day).atTime(clock);
  }

  /** Orders the times of one year, whether or not it is a leap year. */
  long secondOfYear() {
    int dayOfYear = Month.of(month).firstDayOfYear(true) + day - 1;
    return Duration.ofDays(dayOfYear - 1).toSeconds() + clock.toSecondOfDay();
  }
}
