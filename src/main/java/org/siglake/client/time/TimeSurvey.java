package org.siglake.client.time;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds out whether the values of one column are times, and how to read them. Not thread-safe. */
public final class TimeSurvey {
  /** After so many values that are no times, and fewer that are, the rest are not tried. */
  private static final int PATIENCE = 200;

  private static final Pattern SERIAL = Pattern.compile("[2-6]\\d{4}([.,]\\d+)?");

  private final @Nullable TimePattern pattern;
  private final TimeValues known = new TimeValues();
  private final YearGuess years = new YearGuess();

  /** The orders in which every date of three numbers so far exists. */
  private final Set<DateOrder> orders = EnumSet.allOf(DateOrder.class);

  private String example = "";
  private String unorderedExample = "";
  private String latest = "";
  private boolean latestIsTime;
  private boolean latestHasPattern;
  private long values;
  private long times;
  private long patternTimes;
  private boolean ordersDisagree;
  private boolean lacksYear;

  public TimeSurvey(@Nullable TimePattern pattern) {
    this.pattern = pattern;
  }

  public void add(String value) {
    example = values++ == 0 ? value : example;
    if (values > PATIENCE + 2 * times) {
      return;
    }
    // Rows mostly share their date with the row above.
    if (!value.equals(latest)) {
      latest = value;
      examine(value);
    }
    times += latestIsTime ? 1 : 0;
    patternTimes += latestHasPattern ? 1 : 0;
  }

  private void examine(String value) {
    LogTime time = pattern == null ? null : pattern.read(value);
    latestHasPattern = time != null;
    time = time == null ? known.read(value) : time;
    if (time != null) {
      years.add(time);
      lacksYear |= time.lacksYear();
    }
    latestIsTime = time != null || addUnordered(value);
  }

  private boolean addUnordered(String value) {
    Map<DateOrder, LogTime> readings = new EnumMap<>(DateOrder.class);
    for (DateOrder order : DateOrder.values()) {
      String iso = order.toIso(value);
      LogTime time = iso == null ? null : known.read(iso);
      if (time != null) {
        readings.put(order, time);
      }
    }
    if (readings.isEmpty()) {
      return false;
    }
    orders.retainAll(readings.keySet());
    boolean disagree = readings.values().stream().map(LogTime::date).distinct().count() > 1;
    unorderedExample =
        unorderedExample.isEmpty() || (disagree && !ordersDisagree) ? value : unorderedExample;
    ordersDisagree |= disagree;
    return true;
  }

  /** How many of the values are times in some reading. */
  public long times() {
    return times;
  }

  public boolean isMostlyTimes() {
    return 2 * times > values;
  }

  public boolean matchesPattern() {
    return 2 * patternTimes > values;
  }

  public boolean lacksYear() {
    return lacksYear;
  }

  public YearGuess years() {
    return years;
  }

  /** Whether the values leave open which number of a date is the day. */
  public boolean isAmbiguous() {
    return !matchesPattern() && (orders.isEmpty() || (orders.size() > 1 && ordersDisagree));
  }

  /** The way to read the values. If they are ambiguous, it reads only those that are not. */
  public TimeReading reading() {
    if (pattern != null && matchesPattern()) {
      return pattern;
    }
    return needsOrder() ? known.inOrder(orders.iterator().next()) : known;
  }

  /** The order that the values have shown, if they needed one. */
  public Optional<String> order() {
    return needsOrder() ? Optional.of(orders.iterator().next().toString()) : Optional.empty();
  }

  private boolean needsOrder() {
    return !matchesPattern() && !unorderedExample.isEmpty() && !isAmbiguous();
  }

  /** Tells a user whose times could not be read what to give as {@code --time-format}. */
  public String advice() {
    if (pattern != null) {
      return "\"%s\" does not have the --time-format \"%s\".".formatted(example, pattern);
    }
    if (SERIAL.matcher(example).matches()) {
      return "If \"%s\" is a spreadsheet's count of days, give --time-format %s."
          .formatted(example, TimePattern.SERIAL);
    }
    if (!isMostlyTimes()) {
      return "\"%s\" is in no known format. Give one, as in --time-format \"dd/MM/yyyy HH:mm:ss\"."
          .formatted(example);
    }
    if (orders.isEmpty()) {
      return "Some dates have the day first and some the month. Choose with --time-format.";
    }
    return orders.stream()
        .map(this::choice)
        .collect(joining(", or ", "For \"%s\", give ".formatted(unorderedExample), "."));
  }

  private String choice(DateOrder order) {
    LogTime time = requireNonNull(known.inOrder(order).read(unorderedExample));
    return "--time-format \"%s\" if it is on %s"
        .formatted(order.patternFor(unorderedExample), time.date());
  }
}
