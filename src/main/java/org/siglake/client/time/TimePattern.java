package org.siglake.client.time;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A time format that the user gave, in Java's letters or in those of strftime. Thread-safe. */
public final class TimePattern {
  /** The days since 1900 that a spreadsheet writes for a date that has lost its format. */
  private static final String SERIAL = "excel";

  private static final Pattern SERIAL_NUMBER = Pattern.compile("\\d{3,5}([.,]\\d+)?(?!\\d)");
  private static final LocalDateTime SERIAL_ORIGIN = LocalDate.of(1899, 12, 30).atStartOfDay();
  private static final Pattern TOKEN = Pattern.compile("(?s)(?:'[^']*')+|([a-zA-Z])\\1*|.");
  private static final Pattern DIRECTIVE = Pattern.compile("%-?(.)|[^%]+");
  private static final String DIRECTIVES = "YymdeHIMSfbBaApzZFTj";
  private static final List<String> LETTERS =
      List.of(
          "yyyy yy MM dd d HH hh mm ss S MMM MMMM EEE EEEE a [XXX][XX] z yyyy-MM-dd HH:mm:ss DDD"
              .split(" "));
  private static final ZonedDateTime EXAMPLE =
      ZonedDateTime.of(2024, 11, 23, 15, 46, 57, 0, ZoneId.of("Europe/Paris"));

  private final String text;
  private final String fields;
  private final @Nullable DateTimeFormatter formatter;

  /**
   * @throws IllegalArgumentException if no time could be read with it
   */
  public TimePattern(String text) {
    this.text = text;
    String letters = text.contains("%") ? fromStrftime(text) : text;
    this.fields = text.equals(SERIAL) ? "s" : letters.replaceAll("'[^']*'", "");
    this.formatter = text.equals(SERIAL) ? null : compile(letters);
    if (formatter != null) {
      LogTime example = parse(formatter, formatter.format(EXAMPLE), 0);
      if (example == null
          || fields.contains("Y")
          || (hasClock() && example.clock().getHour() != EXAMPLE.getHour())) {
        throw new IllegalArgumentException("It does not tell the day and the hour");
      }
    }
  }

  boolean hasClock() {
    return CharMatcher.anyOf("HhKkms").matchesAnyOf(fields);
  }

  boolean hasSeconds() {
    return fields.contains("s");
  }

  /** The time that starts at a place in a line. */
  @Nullable LogTime at(String line, int start) {
    return formatter == null ? serialAt(line, start) : parse(formatter, line, start);
  }

  @Override
  public String toString() {
    return text;
  }

  private static @Nullable LogTime serialAt(String line, int start) {
    Matcher number = SERIAL_NUMBER.matcher(line).region(start, line.length());
    if (!number.lookingAt()) {
      return null;
    }
    double days = Double.parseDouble(number.group().replace(',', '.'));
    Duration elapsed = Duration.ofMillis(Math.round(days * Duration.ofDays(1).toMillis()));
    return of(SERIAL_ORIGIN.plus(elapsed), start, number.end());
  }

  private static @Nullable LogTime parse(DateTimeFormatter formatter, String line, int start) {
    try {
      // Most places hold no time, and this way to find that out throws nothing.
      if (formatter.parseUnresolved(line, new ParsePosition(start)) == null) {
        return null;
      }
      ParsePosition position = new ParsePosition(start);
      TemporalAccessor fields = formatter.parse(line, position);
      return of(fields, start, position.getIndex());
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static @Nullable LogTime of(TemporalAccessor fields, int start, int end) {
    String year =
        fields.isSupported(ChronoField.YEAR) ? String.valueOf(fields.get(ChronoField.YEAR)) : "";
    Day day =
        Day.of(year, fields.get(ChronoField.MONTH_OF_YEAR), fields.get(ChronoField.DAY_OF_MONTH));
    LocalTime clock =
        requireNonNullElse(fields.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
    ZoneId id = fields.query(TemporalQueries.zone());
    ZoneGrammar.Zone zone = id == null ? null : new ZoneGrammar.Zone(id, "", false);
    return day == null ? null : new LogTime(day, clock, zone, start, end);
  }

  private static DateTimeFormatter compile(String letters) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    TOKEN.matcher(letters).results().forEach(token -> append(builder, letters, token));
    // The default style would move February 30 to the end of the month.
    return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }

  private static void append(DateTimeFormatterBuilder builder, String letters, MatchResult token) {
    String run = token.group();
    boolean apart = !isLetter(letters, token.start() - 1) && !isLetter(letters, token.end());
    if (run.equals("yy")) {
      builder.appendValueReduced(ChronoField.YEAR, 2, 2, Day.FIRST_SHORT_YEAR);
    } else if (run.startsWith("y")) {
      builder.appendValue(ChronoField.YEAR, 4);
    } else if (run.startsWith("S") && !isLetter(letters, token.start() - 1)) {
      builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false);
    } else if (apart && run.matches("dd|MM|HH|hh")) {
      // Spreadsheets drop the leading zeros.
      builder.appendPattern(run.substring(1));
    } else {
      builder.appendPattern(run);
    }
  }

  private static boolean isLetter(String text, int index) {
    return index >= 0 && index < text.length() && Character.isLetter(text.charAt(index));
  }

  private static String fromStrftime(String text) {
    return DIRECTIVE.matcher(text).results().map(TimePattern::lettersFor).collect(joining());
  }

  private static String lettersFor(MatchResult part) {
    if (part.group(1) == null) {
      return "'" + part.group().replace("'", "''") + "'";
    }
    int index = DIRECTIVES.indexOf(part.group(1));
    if (index < 0) {
      throw new IllegalArgumentException("Unknown directive: " + part.group());
    }
    return LETTERS.get(index);
  }
}
