package org.siglake.client.time;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;

/** Turns the times of one log, taken in their order, into instants. Not thread-safe. */
public final class Timeline {
  /** Read as UTC, today's log from the easternmost zone lies this far in the future. */
  private static final Duration UNKNOWN_ZONE_LEAD = Duration.ofHours(14);

  /** How much clocks, and the writers of one log, may disagree. */
  private static final Duration SKEW = Duration.ofMinutes(5);

  private final @Nullable ZoneId zone;
  private final Instant now;
  private final YearCounter years = new YearCounter();
  private @Nullable Integer firstYear;
  private boolean assumedYear;
  private boolean assumedZone;
  private Instant previous = Instant.MIN;

  /** The zone and the year are the user's, if given, and serve only times that have none. */
  public Timeline(@Nullable ZoneId zone, @Nullable Integer firstYear, Instant now) {
    this.zone = zone;
    this.firstYear = firstYear;
    this.now = now;
  }

  public Instant startOfImport() {
    return now;
  }

  /** Does nothing if the year is known. */
  public void assumeYear(YearGuess guess) {
    if (firstYear != null) {
      return;
    }
    Instant limit = now.plus(zone == null ? UNKNOWN_ZONE_LEAD : SKEW);
    firstYear = guess.firstYear(LocalDateTime.ofInstant(limit, zoneOrUtc()));
    assumedYear = true;
  }

  /**
   * The instant of the log's next time.
   *
   * @throws DateTimeException if the calendar has no such day
   */
  public Instant resolve(LogTime time) {
    requireClearZone(time);
    LocalDateTime local = time.inYear(time.lacksYear() ? yearOf(time) : time.year());
    previous = time.offset() == null ? inZone(local) : local.toInstant(time.offset());
    return previous;
  }

  /** The instant of a time with a year that is not the log's own, such as a date of birth. */
  public Instant resolveApart(LogTime time) {
    requireClearZone(time);
    assumedZone |= zone == null && time.offset() == null;
    return time.inYear(time.year())
        .atZone(requireNonNullElse(time.offset(), zoneOrUtc()))
        .toInstant();
  }

  /** What was assumed so far, and the flags that say otherwise. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (assumedZone) {
      notes.add("Assumed UTC for times without an offset. Set another zone with --timezone.");
    }
    if (assumedYear) {
      notes.add(
          "Assumed that the log starts in %s, as its times have no year. Set another with --year."
              .formatted(firstYear));
    }
    return notes;
  }

  private void requireClearZone(LogTime time) {
    if (time.zoneName() != null && time.offset() == null && zone == null) {
      throw SiglakeException.invalid(
          "Several zones are called %s. Name yours with --timezone, as in Asia/Shanghai.",
          time.zoneName());
    }
  }

  private int yearOf(LogTime time) {
    if (firstYear == null) {
      YearGuess guess = new YearGuess();
      guess.add(time);
      assumeYear(guess);
    }
    return requireNonNull(firstYear) + years.advanceTo(time);
  }

  private Instant inZone(LocalDateTime local) {
    assumedZone = zone == null;
    ZonedDateTime time = local.atZone(zoneOrUtc());
    // When summer time ends an hour comes twice. A log that jumps back has reached the second.
    boolean jumpsBack = time.toInstant().plus(SKEW).isBefore(previous);
    return (jumpsBack ? time.withLaterOffsetAtOverlap() : time).toInstant();
  }

  private ZoneId zoneOrUtc() {
    return requireNonNullElse(zone, ZoneOffset.UTC);
  }
}
