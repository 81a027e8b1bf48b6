package org.siglake.client.time;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes all the times of a log or a column in their order, and chooses how to read them. Not
 * thread-safe.
 */
public final class TimeSurvey {
  /** Read as UTC, today's log from the easternmost zone lies this far in the future. */
  private static final Duration UNKNOWN_ZONE_LEAD = Duration.ofHours(14);

  /** Those who write such dates put the day first, unless some date shows otherwise. */
  private static final Pattern DOTTED = Pattern.compile("\\d\\.\\d\\d?\\.\\d{4}");

  /** A longer step may as well be one the other way, over New Year. */
  private static final long TELLING_STEP = Duration.ofDays(90).toSeconds();

  private static final long SUMMER_TIME_SECONDS = 3600;

  private final TimeOptions options;
  private final Instant now;
  private final Years oldestFirst = new Years(1);
  private final Years newestFirst = new Years(-1);
  private final IntSummaryStatistics doubtfulOffsets = new IntSummaryStatistics();

  /** The orders in which every date of three numbers so far exists. */
  private final Set<DateOrder> orders = EnumSet.allOf(DateOrder.class);

  private Map<DateOrder, Day> rivalDays = Map.of();
  private String example = "";
  private @Nullable String unclearZone;
  private @Nullable LogTime first;
  private @Nullable LogTime previous;
  private long times;
  private long unordered;
  private long forwardSteps;
  private int latestLateYear;
  private boolean lacksYear;
  private boolean lacksZone;
  private boolean lacksHalf;

  public TimeSurvey(TimeOptions options) {
    this.options = options;
    this.now = options.clock().instant();
  }

  /** Takes a time, and the text that it is in. */
  public void add(LogTime time, String text) {
    first = times++ == 0 ? time : first;
    if (!time.choices().isEmpty()) {
      unordered++;
      orders.retainAll(time.choices().keySet());
      if (rivalDays.isEmpty()
          && !DOTTED.matcher(text).region(time.start(), time.end()).find()
          && Set.copyOf(Maps.filterKeys(time.choices(), orders::contains).values()).size() > 1) {
        rivalDays = time.choices();
        example = text.substring(time.start(), time.end());
      }
    }
    if (previous != null) {
      long step = Math.floorMod(time.secondOfYear() - previous.secondOfYear(), Years.SECONDS);
      forwardSteps +=
          step > 0 && step < TELLING_STEP ? 1 : step > Years.SECONDS - TELLING_STEP ? -1 : 0;
    }
    previous = time;
    lacksHalf |= time.bareClock() == null;
    if (time.lacksYear()) {
      oldestFirst.advanceTo(time);
      newestFirst.advanceTo(time);
      lacksYear |= time.lateYear() == Day.NO_YEAR;
      latestLateYear = Math.max(latestLateYear, time.lateYear());
    }
    addZone(time.zone());
  }

  private void addZone(ZoneGrammar.@Nullable Zone zone) {
    lacksZone |= zone == null;
    if (zone != null && zone.id() == null) {
      unclearZone = zone.text().strip();
    } else if (zone != null && zone.doubtful() && zone.id() instanceof ZoneOffset offset) {
      doubtfulOffsets.accept(offset.getTotalSeconds());
    }
  }

  /**
   * Why the times cannot be read without a flag. A few dates in doubt among others are no times.
   */
  public Optional<String> doubt() {
    if (unordered > 0 && order() == null && 10 * unordered >= times) {
      String choices =
          orders.stream()
              .map(order -> "--date-order %s if it is on %s".formatted(order, rivalDays.get(order)))
              .collect(joining(", or ", "For \"%s\", give ".formatted(example), ""));
      return Optional.of(
          "The dates do not say which number is the day. %s. A --time-format settles it too."
              .formatted(
                  orders.isEmpty()
                      ? "Some have the day first and some the month: choose with --date-order"
                      : choices));
    }
    return Optional.ofNullable(options.zone() == null ? unclearZone : null)
        .map(
            "Several zones are called %s. Name yours with --timezone, as in Asia/Shanghai."
                ::formatted);
  }

  /** Whether there are times, and each has its day, its year and its zone beyond doubt. */
  public boolean isCertain() {
    return times > 0
        && unordered == 0
        && !lacksYear
        && latestLateYear == 0
        && !lacksZone
        && unclearZone == null
        && doubtfulOffsets.getCount() == 0;
  }

  /** The instant of the first time, if there is one. */
  public Optional<Instant> first() {
    try {
      return Optional.ofNullable(first).map(timeline()::resolve);
    } catch (DateTimeException noSuchDay) {
      return Optional.of(now);
    }
  }

  /** A number after the clock is the year if each time has one, and none lies in the future. */
  public boolean lacksYear() {
    return lacksYear || latestLateYear > now.atZone(ZoneOffset.UTC).getYear() + 1;
  }

  /** What may be a zone is one if each time has one, and they differ as summer and winter do. */
  public Timeline timeline() {
    boolean zones =
        !lacksZone
            && (long) doubtfulOffsets.getMax() - doubtfulOffsets.getMin() <= SUMMER_TIME_SECONDS;
    int direction = forwardSteps < 0 ? -1 : 1;
    Integer firstYear =
        lacksYear() ? requireNonNullElseGet(options.year(), () -> guessYear(direction)) : null;
    return new Timeline(
        options, now, new Timeline.Reading(order(), direction, firstYear, zones, !lacksHalf));
  }

  private int guessYear(int direction) {
    ZoneId zone = options.zone();
    Instant limit =
        zone == null
            ? now.plus(UNKNOWN_ZONE_LEAD)
            : now.plus(Timeline.SKEW).plusSeconds(zone.getRules().getOffset(now).getTotalSeconds());
    return (direction > 0 ? oldestFirst : newestFirst).firstYear(LogTime.of(limit, 0, 0));
  }

  private @Nullable DateOrder order() {
    boolean open =
        unordered == 0 || orders.isEmpty() || (orders.size() > 1 && !rivalDays.isEmpty());
    return options.order() != null || open ? options.order() : orders.iterator().next();
  }
}
