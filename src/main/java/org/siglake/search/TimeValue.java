package org.siglake.search;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.mapping.EventTime;

/**
 * A time as people type it, which may be a whole day or a rounded one such as {@code now/h}.
 *
 * @param end just past it: for an instant, the next microsecond
 */
public record TimeValue(Instant start, Instant end) {
  /** For a message that says what would be understood. */
  public static final String EXAMPLES = "2026-03-01, 2026-03-01T09:30:00Z or now-15m";

  private static final Pattern CALENDAR = Pattern.compile("(\\d{4})-(\\d\\d?)(?:-(\\d\\d?))?");
  private static final Pattern STEP = Pattern.compile("([-+]\\d{1,9})([smhHdwMy])");
  private static final Pattern RELATIVE =
      Pattern.compile("now((?:[-+]\\d{1,9}[smhHdwMy]){0,8})(?:/([smhHdwMy]))?");

  /** Any shorter number would be a time before 1974, and is more likely a year or a date. */
  private static final Pattern SHORT_NUMBER = Pattern.compile("-.*|\\d{1,8}(\\..*)?");

  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "s", ChronoUnit.SECONDS,
          "m", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS,
          "H", ChronoUnit.HOURS,
          "d", ChronoUnit.DAYS,
          "w", ChronoUnit.WEEKS,
          "M", ChronoUnit.MONTHS,
          "y", ChronoUnit.YEARS);

  /** Reads a day, a month, an instant as documents give it, or a time from now. Days are UTC's. */
  public static Optional<TimeValue> parse(String text, Instant now) {
    Matcher calendar = CALENDAR.matcher(text);
    Matcher relative = RELATIVE.matcher(text);
    try {
      if (calendar.matches()) {
        return Optional.of(dayOrMonth(calendar));
      }
      if (relative.matches()) {
        return relative(relative, LocalDateTime.ofInstant(now, ZoneOffset.UTC));
      }
    } catch (DateTimeException noSuchDay) {
      return Optional.empty();
    }
    return SHORT_NUMBER.matcher(text).matches()
        ? Optional.empty()
        : EventTime.tryParse(text).map(TimeValue::instant);
  }

  private static TimeValue dayOrMonth(Matcher parts) {
    LocalDate first =
        LocalDate.of(
            Integer.parseInt(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(requireNonNullElse(parts.group(3), "1")));
    return span(first.atStartOfDay(), parts.group(3) == null ? ChronoUnit.MONTHS : ChronoUnit.DAYS);
  }

  private static Optional<TimeValue> relative(Matcher parts, LocalDateTime now) {
    LocalDateTime time = now;
    for (Matcher step = STEP.matcher(parts.group(1)); step.find(); ) {
      time = time.plus(Long.parseLong(step.group(1)), requireNonNull(UNITS.get(step.group(2))));
    }
    if (time.getYear() < 1 || time.getYear() > 9998) {
      return Optional.empty();
    }
    if (parts.group(2) == null) {
      return Optional.of(instant(time.toInstant(ZoneOffset.UTC)));
    }
    ChronoUnit unit = requireNonNull(UNITS.get(parts.group(2)));
    return Optional.of(span(floor(time, unit), unit));
  }

  private static LocalDateTime floor(LocalDateTime time, ChronoUnit unit) {
    return switch (unit) {
      case YEARS -> time.toLocalDate().withDayOfYear(1).atStartOfDay();
      case MONTHS -> time.toLocalDate().withDayOfMonth(1).atStartOfDay();
      case WEEKS -> time.toLocalDate().with(DayOfWeek.MONDAY).atStartOfDay();
      default -> time.truncatedTo(unit);
    };
  }

  private static TimeValue span(LocalDateTime start, ChronoUnit unit) {
    return new TimeValue(
        start.toInstant(ZoneOffset.UTC), start.plus(1, unit).toInstant(ZoneOffset.UTC));
  }

  private static TimeValue instant(Instant time) {
    Instant start = time.truncatedTo(ChronoUnit.MICROS);
    return new TimeValue(start, start.plus(1, ChronoUnit.MICROS));
  }
}
