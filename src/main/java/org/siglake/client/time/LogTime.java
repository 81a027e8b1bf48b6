package org.siglake.client.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A time as a log wrote it, with all that the line alone leaves open.
 *
 * @param choices the day in each order that fits, if the date is three numbers that could have
 *     several. The first is also {@code day}.
 * @param bareClock the clock without its half of the day, if that may as well begin the message
 * @param lateYear a number after the clock that may be the year, or else 0
 * @param start where it lies in its text
 */
public record LogTime(
    Day day,
    Map<DateOrder, Day> choices,
    LocalTime clock,
    @Nullable LocalTime bareClock,
    ZoneGrammar.@Nullable Zone zone,
    int lateYear,
    int start,
    int end) {

  /** One that leaves nothing open but what is absent. */
  LogTime(Day day, LocalTime clock, ZoneGrammar.@Nullable Zone zone, int start, int end) {
    this(day, Map.of(), clock, null, zone, Day.NO_YEAR, start, end);
  }

  static LogTime of(Instant instant, int start, int end) {
    LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    Day day = new Day(time.getYear(), time.getMonthValue(), time.getDayOfMonth());
    ZoneGrammar.Zone utc = new ZoneGrammar.Zone(ZoneOffset.UTC, "UTC", false);
    return new LogTime(day, time.toLocalTime(), utc, start, end);
  }

  LogTime at(LocalTime time, @Nullable LocalTime bare, int to) {
    return new LogTime(day, choices, time, bare, zone, lateYear, start, to);
  }

  public boolean lacksYear() {
    return day.year() == Day.NO_YEAR;
  }

  /** Orders the times of one year, whether or not it is a leap year. */
  long secondOfYear() {
    int daysBefore = Month.of(day.month()).firstDayOfYear(true) + day.day() - 2;
    return TimeUnit.DAYS.toSeconds(daysBefore) + clock.toSecondOfDay();
  }
}
