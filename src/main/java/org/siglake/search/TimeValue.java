package org.siglake.search;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.TimeRange;
import org.siglake.model.Instants;

/**
 * A time as people type it, which may be a whole day or a rounded one such as {@code now/h}.
 *
 * @param end just past it: for an instant, the next microsecond
 */
public record TimeValue(Instant start, Instant end) {
  /** For a message that says what would be understood. */
  public static final String EXAMPLES = "2026-03-01, 2026-03-01T09:30:00Z or now-15m";

  private static final Pattern CALENDAR = Pattern.compile("(\\d{4})-(\\d\\d?)(?:-(\\d\\d?))?");
  private static final Pattern WALL_CLOCK =
      Pattern.compile("\\d{4}[-/]\\d\\d?[-/]\\d\\d?(?:[Tt _][\\d:.,]+)?");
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

  /** From a start up to, but without, an end, as the routes take them. Either may be left open. */
  public static TimeRange range(@Nullable String start, @Nullable String end, Instant now) {
    long first = start == null ? Long.MIN_VALUE : micros("start", start, now);
    long last = end == null ? Long.MAX_VALUE : micros("end", end, now) - 1;
    if (first > last) {
      throw SiglakeException.invalid(
          "end is \"%s\", but must be later than start, \"%s\". The end itself is not included.",
          end, start);
    }
    return new TimeRange(first, last);
  }

  private static long micros(String name, String text, Instant now) {
    return text.equals("0")
        ? 0
        : parse(text, now)
            .map(time -> Instants.toMicros(time.start()))
            .orElseThrow(
                () ->
                    SiglakeException.invalid(
                        "%s is \"%s\", but must be a number since the epoch or a time such as %s.%s",
                        name,
                        text,
                        EXAMPLES,
                        text.contains(" ") ? " In a URL, write + as %2B." : ""));
  }

  /** Reads a day, a month, an instant as documents give it, or a time from now. Days are UTC's. */
  public static Optional<TimeValue> parse(String text, Instant now) {
    return parse(text, now.atZone(ZoneOffset.UTC));
  }

  /** Days, and times without an offset, are those of the zone that now is given in. */
  public static Optional<TimeValue> parse(String text, ZonedDateTime now) {
    Matcher calendar = CALENDAR.matcher(text);
    Matcher relative = RELATIVE.matcher(text);
    try {
      if (calendar.matches()) {
        return Optional.of(dayOrMonth(calendar, now.getZone()));
      }
      if (relative.matches()) {
        return relative(relative, now);
      }
    } catch (DateTimeException noSuchDay) {
      return Optional.empty();
    }
    ZoneId zone = WALL_CLOCK.matcher(text).matches() ? now.getZone() : ZoneOffset.UTC;
    return SHORT_NUMBER.matcher(text).matches()
        ? Optional.empty()
        : EventTime.tryParse(text)
            .map(time -> instant(time.atZone(ZoneOffset.UTC).withZoneSameLocal(zone).toInstant()));
  }

  private static TimeValue dayOrMonth(Matcher parts, ZoneId zone) {
    LocalDate first =
        LocalDate.of(
            Integer.parseInt(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(requireNonNullElse(parts.group(3), "1")));
    return span(
        first.atStartOfDay(zone), parts.group(3) == null ? ChronoUnit.MONTHS : ChronoUnit.DAYS);
  }

  private static Optional<TimeValue> relative(Matcher parts, ZonedDateTime now) {
    ZonedDateTime time = now;
    for (Matcher step = STEP.matcher(parts.group(1)); step.find(); ) {
      time = time.plus(Long.parseLong(step.group(1)), requireNonNull(UNITS.get(step.group(2))));
    }
    if (time.getYear() < 1 || time.getYear() > 9998) {
      return Optional.empty();
    }
    if (parts.group(2) == null) {
      return Optional.of(instant(time.toInstant()));
    }
    ChronoUnit unit = requireNonNull(UNITS.get(parts.group(2)));
    return Optional.of(span(floor(time, unit), unit));
  }

  private static ZonedDateTime floor(ZonedDateTime time, ChronoUnit unit) {
    return switch (unit) {
      case YEARS -> time.withDayOfYear(1).truncatedTo(ChronoUnit.DAYS);
      case MONTHS -> time.withDayOfMonth(1).truncatedTo(ChronoUnit.DAYS);
      case WEEKS -> time.with(DayOfWeek.MONDAY).truncatedTo(ChronoUnit.DAYS);
      default -> time.truncatedTo(unit);
    };
  }

  private static TimeValue span(ZonedDateTime start, ChronoUnit unit) {
    return new TimeValue(start.toInstant(), start.plus(1, unit).toInstant());
  }

  private static TimeValue instant(Instant time) {
    Instant start = time.truncatedTo(ChronoUnit.MICROS);
    return new TimeValue(start, start.plus(1, ChronoUnit.MICROS));
  }
}
