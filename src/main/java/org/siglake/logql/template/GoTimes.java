package org.siglake.logql.template;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times in Go's layouts, which show how one would write 15:04:05 on Monday, 2 January 2006. */
final class GoTimes {
  /** Each part of a layout and Java's letters for it, the longer before the shorter. */
  private static final Map<String, String> PARTS =
      Splitter.on(CharMatcher.whitespace())
          .omitEmptyStrings()
          .withKeyValueSeparator('=')
          .split(
              """
              January=MMMM Jan=MMM Monday=EEEE Mon=EEE MST=z 2006=uuuu 002=DDD Z07:00=XXX Z0700=XX Z07=X
              -07:00=xxx -0700=xx -07=x 01=MM 02=dd _2=ppd 03=hh 04=mm 05=ss 06=uu 15=HH 1=M 2=d 3=h 4=m 5=s PM=a
              """);

  private static final Pattern PART =
      Pattern.compile(
          "(?s)[.,](0{1,9}|9{1,9})(?!\\d)|_(?=2006)|" + String.join("|", PARTS.keySet()) + "|.");

  /** What Go gives for a text that is no time. */
  private static final ZonedDateTime ZERO = LocalDate.of(1, 1, 1).atStartOfDay(ZoneOffset.UTC);

  private GoTimes() {}

  static String format(String layout, ZonedDateTime time) {
    return builder(layout, false)
        .toFormatter(Locale.ENGLISH)
        .format(time.withZoneSameInstant(ZoneId.of("UTC")));
  }

  static ZonedDateTime parse(String layout, String text, ZoneId zone) {
    try {
      TemporalAccessor fields = builder(layout, true).toFormatter(Locale.ENGLISH).parse(text);
      return ZonedDateTime.of(
          requireNonNullElse(fields.query(TemporalQueries.localDate()), ZERO.toLocalDate()),
          requireNonNullElse(fields.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT),
          requireNonNullElse(fields.query(TemporalQueries.zone()), zone));
    } catch (DateTimeParseException other) {
      return ZERO;
    }
  }

  /** The number of digits tells the unit: days, seconds, or a fraction of them. */
  static ZonedDateTime ofEpoch(String digits) {
    ChronoUnit unit =
        switch (digits.length()) {
          case 5 -> ChronoUnit.DAYS;
          case 10 -> ChronoUnit.SECONDS;
          case 13 -> ChronoUnit.MILLIS;
          case 16 -> ChronoUnit.MICROS;
          case 19 -> ChronoUnit.NANOS;
          default -> throw new TemplateException("unixToTime: it takes 5, 10, 13, 16 or 19 digits");
        };
    return Instant.EPOCH.plus(Long.parseLong(digits), unit).atZone(ZoneOffset.UTC);
  }

  /** In a text that is read, a fraction may follow the seconds though the layout has none. */
  private static DateTimeFormatterBuilder builder(String layout, boolean reading) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
    for (Matcher part = PART.matcher(layout); part.find(); ) {
      String digits = part.group(1);
      String letters = PARTS.get(part.group());
      if ("ppd".equals(letters)) {
        // By itself, as the builder fails on a padded number that another follows.
        builder.append(DateTimeFormatter.ofPattern(letters));
      } else if (letters != null) {
        builder.appendPattern(letters);
      } else if (digits == null) {
        builder.appendLiteral(part.group());
      } else if (!reading) {
        builder.appendFraction(
            ChronoField.NANO_OF_SECOND,
            digits.startsWith("0") ? digits.length() : 0,
            digits.length(),
            true);
      }
      if (reading && part.group().equals("05")) {
        builder.appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true);
      }
    }
    return builder;
  }
}
