package org.siglake.client.time;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Turns the times of one log, taken in their order, into instants. Not thread-safe. */
public final class Timeline {
  /** How much clocks, and the writers of one log, may disagree. */
  static final Duration SKEW = Duration.ofMinutes(5);

  private final TimeOptions options;
  private final Reading reading;
  private final Years years;
  private final Set<String> notes = new LinkedHashSet<>();
  private final @Nullable TimeZone given;
  private final String givenName;
  private Instant nextStandIn;
  private @Nullable Instant previous;
  private @Nullable DateOrder usedOrder;

  /**
   * @param order null if the dates leave it open
   * @param direction as {@link Years} takes it
   * @param firstYear null if each time has a year
   * @param doubtfulZones whether those count, and likewise the halves of the day
   */
  record Reading(
      @Nullable DateOrder order,
      int direction,
      @Nullable Integer firstYear,
      boolean doubtfulZones,
      boolean doubtfulHalves) {}

  Timeline(TimeOptions options, Instant now, Reading reading) {
    this.options = options;
    this.given = options.zone() == null ? null : TimeZone.getTimeZone(options.zone());
    this.givenName =
        given == null ? "" : " " + given.getDisplayName(false, TimeZone.SHORT, Locale.US);
    this.nextStandIn = now;
    this.reading = reading;
    this.years = new Years(reading.direction());
  }

  /** Whether its day is known. If not, it is no time of this log. */
  public boolean reads(LogTime time) {
    return time.choices().isEmpty() || reading.order() != null;
  }

  /**
   * The instant of the log's next time.
   *
   * @throws DateTimeException if the calendar has no such day, or the zone is not known
   */
  public Instant resolve(LogTime time) {
    usedOrder = time.choices().isEmpty() ? usedOrder : reading.order();
    Day day = time.choices().isEmpty() ? time.day() : time.choices().get(usedOrder);
    if (day == null) {
      throw new DateTimeException("Its date does not exist in the order %s.".formatted(usedOrder));
    }
    Integer first = reading.firstYear();
    int year =
        !time.lacksYear()
            ? day.year()
            : first == null ? time.lateYear() : first + years.advanceTo(time);
    if (year == Day.NO_YEAR) {
      throw new DateTimeException("Its time has no year.");
    }
    LocalTime clock =
        reading.doubtfulHalves()
            ? time.clock()
            : requireNonNullElse(time.bareClock(), time.clock());
    previous = inZone(LocalDate.of(year, day.month(), day.day()).atTime(clock), zoneOf(time));
    return previous;
  }

  /**
   * The time of the import, for a row without one. They are a nanosecond apart, to keep their
   * order.
   */
  public Instant standIn() {
    nextStandIn = nextStandIn.plusNanos(1);
    return nextStandIn.minusNanos(1);
  }

  /** What was assumed so far, and the flags that say otherwise. */
  public List<String> notes() {
    if (reading.firstYear() != null && options.year() == null) {
      notes.add(
          "Assumed that its first time is in %s, as its times have no year. Set another with --year."
              .formatted(reading.firstYear()));
    }
    if (usedOrder != null && options.order() == null) {
      notes.add(
          "Read dates in the order %s, in which all of them exist. Set another with --date-order."
              .formatted(usedOrder));
    }
    return List.copyOf(notes);
  }

  private ZoneId zoneOf(LogTime time) {
    ZoneGrammar.Zone own = time.zone();
    if (own != null && own.doubtful()) {
      notes.add(
          reading.doubtfulZones()
              ? "Took what follows the clock for the zone, as every time has one."
              : "Took a sign and a number, or a word such as WEST, after a clock for part of the message.");
      own = reading.doubtfulZones() ? own : null;
    }
    ZoneId zone = own == null || own.id() == null || isNamesake(own) ? options.zone() : own.id();
    if (zone == null && own != null) {
      throw new DateTimeException("Its zone needs --timezone.");
    } else if (zone == null) {
      notes.add("Assumed UTC for times without an offset. Set another zone with --timezone.");
    }
    return requireNonNullElse(zone, ZoneOffset.UTC);
  }

  /** Whether the user's zone has that name for another offset, as Arabia has Canada's AST. */
  private boolean isNamesake(ZoneGrammar.Zone own) {
    return given != null
        && own.text().equals(givenName)
        && !ZoneOffset.ofTotalSeconds(given.getRawOffset() / 1000).equals(own.id());
  }

  /**
   * When summer time ends an hour comes twice. A log that jumps against its direction has turned.
   */
  private Instant inZone(LocalDateTime local, ZoneId zone) {
    ZonedDateTime time = local.atZone(zone);
    Instant earlier = time.toInstant();
    Instant later = time.withLaterOffsetAtOverlap().toInstant();
    if (reading.direction() > 0) {
      return previous != null && earlier.plus(SKEW).isBefore(previous) ? later : earlier;
    }
    return previous != null && later.minus(SKEW).isAfter(previous) ? earlier : later;
  }
}
