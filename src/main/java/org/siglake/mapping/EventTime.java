package org.siglake.mapping;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.JsonScalars;
import org.siglake.mapping.sender.SenderKey;

/** Reads a time as nanoseconds since the epoch: RFC 3339 and its near kin, or an epoch number. */
public final class EventTime {
  /** The result for text that is no time, or none from 1678 to 2262. */
  public static final long UNUSABLE = Long.MIN_VALUE;

  /**
   * In a table shaped like {@code events}, a smaller number is an uptime or a duration. As seconds
   * since the epoch it is in March 1973.
   */
  public static final long SMALLEST_EPOCH = 100_000_000;

  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final long EARLIEST = toNanos(Instant.parse("1678-01-01T00:00:00Z"));
  private static final long EARLIEST_MOMENT = 1_000_000_000L * NANOS_PER_SECOND;
  private static final long YEAR_NANOS = 366 * SECONDS_PER_DAY * NANOS_PER_SECOND;
  private static final byte[] UTC = "UTC".getBytes(US_ASCII);
  private static final DateTimeFormatter ACCESS_LOG =
      DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss Z", Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);

  /** What Go prints after the offset: the zone's name, and the reading of the monotonic clock. */
  private static final Pattern GO_ENDING =
      Pattern.compile(" (?:[A-Z]{3,5}|[-+]\\d{2,4})(?: m=[-+][\\d.]+)?");

  private static final int DATE_LENGTH = "YYYY-MM-DD".length();

  private final byte[] text;
  private final int end;
  private int at;
  private boolean malformed;

  private EventTime(ByteBuilder text) {
    this.text = text.array();
    this.end = text.length();
  }

  public static long toNanos(Instant instant) {
    return instant.getEpochSecond() * NANOS_PER_SECOND + instant.getNano();
  }

  /** Reads a time in any form that a document may give it in. */
  public static Optional<Instant> tryParse(String text) {
    long nanos = parse(new ByteBuilder().append(text));
    return nanos == UNUSABLE ? Optional.empty() : Optional.of(Instant.EPOCH.plusNanos(nanos));
  }

  /** Floors, so that order is kept on both sides of the epoch. */
  public static long toMicros(long nanos) {
    return Math.floorDiv(nanos, 1000);
  }

  public static long parse(ByteBuilder text) {
    try {
      long nanos =
          isDate(text)
              ? new EventTime(text).dateTime()
              : isAccessLogTime(text) ? accessLogTime(text) : epoch(text);
      return nanos < EARLIEST ? UNUSABLE : nanos;
    } catch (ArithmeticException tooFar) {
      return UNUSABLE;
    }
  }

  /** As {@link #parse}, but a number below {@link #SMALLEST_EPOCH} is no time. */
  public static long parseUnlessSmall(ByteBuilder text) {
    long nanos = parse(text);
    return nanos < SMALLEST_EPOCH * NANOS_PER_SECOND && !isDate(text) ? UNUSABLE : nanos;
  }

  /**
   * As {@link #parse}, for a key that may as well hold a birthday, a duration or an id. A date
   * needs a time of day, and a number must lie between September 2001 and a year from now.
   */
  public static long parseMoment(ByteBuilder text, long nowNanos) {
    long nanos = parse(text);
    boolean likely =
        isDate(text)
            ? text.length() > DATE_LENGTH
            : nanos >= EARLIEST_MOMENT && nanos - YEAR_NANOS <= nowNanos;
    return likely ? nanos : UNUSABLE;
  }

  /** Whether a value counts as a time under a key of the form {@link SenderKey.Form#MOMENT}. */
  public static boolean isMoment(String text, Instant now) {
    return parseMoment(new ByteBuilder().append(text), toNanos(now)) != UNUSABLE;
  }

  private static boolean isDate(ByteBuilder text) {
    return text.length() >= DATE_LENGTH && text.array()[4] == '-' && text.array()[7] == '-';
  }

  private static boolean isAccessLogTime(ByteBuilder text) {
    return text.length() > DATE_LENGTH && text.array()[2] == '/' && text.array()[6] == '/';
  }

  private static long accessLogTime(ByteBuilder text) {
    try {
      long seconds = OffsetDateTime.parse(text.toString(), ACCESS_LOG).toEpochSecond();
      return Math.multiplyExact(seconds, NANOS_PER_SECOND);
    } catch (DateTimeParseException other) {
      return UNUSABLE;
    }
  }

  private static long epoch(ByteBuilder text) {
    long whole = JsonScalars.plainLong(text);
    if (whole != JsonScalars.NOT_PLAIN) {
      return Math.multiplyExact(whole, nanosPerUnit(whole));
    }
    long nanos = new EventTime(text).secondsWithFraction();
    return nanos != UNUSABLE
        ? nanos
        : JsonScalars.decimal(text).map(EventTime::epoch).orElse(UNUSABLE);
  }

  /** Ten digits and a fraction, as zap writes every time, spared the cost of a BigDecimal. */
  private long secondsWithFraction() {
    long high = number(5, 89_999);
    long seconds = high * 100_000 + number(5, 99_999);
    expect('.');
    long fraction = fraction();
    return malformed || at < end || high < 10_000
        ? UNUSABLE
        : seconds * NANOS_PER_SECOND + fraction;
  }

  private static long epoch(BigDecimal number) {
    long unit = nanosPerUnit(number.setScale(0, RoundingMode.DOWN).longValueExact());
    return number
        .multiply(BigDecimal.valueOf(unit))
        .setScale(0, RoundingMode.FLOOR)
        .longValueExact();
  }

  /** Tells the unit by the size. Each bound is a time in 1973 in the next smaller unit. */
  private static long nanosPerUnit(long number) {
    long size = Math.absExact(number);
    if (size < 100_000_000_000L) {
      return NANOS_PER_SECOND;
    }
    if (size < 100_000_000_000_000L) {
      return 1_000_000;
    }
    return size < 100_000_000_000_000_000L ? 1000 : 1;
  }

  private long dateTime() {
    long seconds = epochDay() * SECONDS_PER_DAY;
    long fraction = 0;
    if (skip('T') || skip('t') || skip(' ')) {
      seconds += number(2, 23) * 3600L;
      expect(':');
      seconds += number(2, 59) * 60L;
      if (skip(':')) {
        seconds += number(2, 60);
        fraction = skip('.') || skip(',') ? fraction() : 0;
      }
      seconds -= offsetSeconds();
    }
    if (malformed || at < end) {
      return UNUSABLE;
    }
    return Math.addExact(Math.multiplyExact(seconds, NANOS_PER_SECOND), fraction);
  }

  private long epochDay() {
    int year = number(4, 9999);
    expect('-');
    int month = number(2, 12);
    expect('-');
    int day = number(2, 31);
    malformed |= month == 0 || day == 0;
    malformed = malformed || day > Month.of(month).length(Year.isLeap(year));
    return malformed ? 0 : LocalDate.of(year, month, day).toEpochDay();
  }

  /** Digits past the ninth are dropped. */
  private long fraction() {
    malformed |= !atDigit();
    long nanos = 0;
    for (long weight = NANOS_PER_SECOND / 10; atDigit(); weight /= 10) {
      nanos += (text[at++] - '0') * weight;
    }
    return nanos;
  }

  private int offsetSeconds() {
    skip(' ');
    if (at == end || skip('Z') || skip('z') || skipUtc()) {
      return 0;
    }
    int sign = -1;
    if (!skip('-')) {
      expect('+');
      sign = 1;
    }
    int hours = number(2, 23);
    int minutes = skip(':') || at < end ? number(2, 59) : 0;
    if (at < end && GO_ENDING.matcher(new String(text, at, end - at, US_ASCII)).matches()) {
      at = end;
    }
    return sign * (hours * 3600 + minutes * 60);
  }

  private boolean skipUtc() {
    boolean found = Arrays.equals(text, at, end, UTC, 0, UTC.length);
    at = found ? end : at;
    return found;
  }

  private int number(int digits, int max) {
    int value = 0;
    for (int i = 0; i < digits; i++) {
      if (!atDigit()) {
        malformed = true;
        return 0;
      }
      value = value * 10 + text[at++] - '0';
    }
    malformed |= value > max;
    return value;
  }

  private boolean atDigit() {
    return at < end && text[at] >= '0' && text[at] <= '9';
  }

  private void expect(char expected) {
    malformed |= !skip(expected);
  }

  private boolean skip(char expected) {
    boolean found = at < end && text[at] == expected;
    at += found ? 1 : 0;
    return found;
  }
}
