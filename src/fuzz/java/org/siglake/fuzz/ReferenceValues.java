package org.siglake.fuzz;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.mapping.FieldType;
import tools.jackson.databind.JsonNode;

/** What a JSON value is in a column of each type, by regular expressions and the JDK's parsers. */
final class ReferenceValues {
  private static final int LONGEST_NUMBER = 400;
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d{1,3})?");
  private static final Pattern DATE_TIME =
      Pattern.compile(
          "(?<date>\\d{4}-\\d\\d-\\d\\d)"
              + "([Tt ](?<time>\\d\\d:\\d\\d)(:(?<second>[0-5]\\d|60)([.,](?<fraction>\\d+))?)?"
              + " ?([Zz]|UTC|(?<sign>[+-])(?<hours>[01]\\d|2[0-3])(:?(?<minutes>[0-5]\\d))?)?)?");
  private static final long EARLIEST_NANOS =
      Instant.parse("1678-01-01T00:00:00Z").getEpochSecond() * 1_000_000_000;

  private ReferenceValues() {}

  /** Nothing if it does not convert. What a column holds as JSON stays a tree. */
  static Optional<Object> of(JsonNode value, FieldType type) {
    String text = ReferenceJson.text(value);
    try {
      return Optional.ofNullable(
          switch (type) {
            case TEXT -> value.isContainer() ? value : text;
            case JSON -> value;
            case LONG -> decimal(text).longValueExact();
            case DOUBLE ->
                Double.isFinite(decimal(text).doubleValue()) ? Double.valueOf(text) : null;
            case BOOL -> text.matches("(?i)true|false") ? Boolean.valueOf(text) : null;
            case DATETIME -> micros(text);
            case BYTES -> value.isString() ? Base64.getDecoder().decode(text) : null;
          });
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      return Optional.empty();
    }
  }

  private static BigDecimal decimal(String text) {
    if (text.length() > LONGEST_NUMBER || !NUMBER.matcher(text).matches()) {
      throw new NumberFormatException();
    }
    return new BigDecimal(text);
  }

  private static Long micros(String text) {
    Matcher parts = DATE_TIME.matcher(text);
    BigDecimal seconds = parts.matches() ? seconds(parts) : seconds(decimal(text));
    long nanos = seconds.movePointRight(9).setScale(0, RoundingMode.FLOOR).longValueExact();
    return nanos < EARLIEST_NANOS ? null : Math.floorDiv(nanos, 1000);
  }

  /** Up to 11 digits are seconds, and each three more are a unit smaller. */
  private static BigDecimal seconds(BigDecimal epoch) {
    int digits = epoch.toBigInteger().abs().toString().length();
    return epoch.movePointLeft(digits <= 11 ? 0 : Math.min(9, (digits - 9) / 3 * 3));
  }

  private static BigDecimal seconds(Matcher parts) {
    LocalTime time = LocalTime.parse(Objects.requireNonNullElse(parts.group("time"), "00:00"));
    long local = LocalDate.parse(parts.group("date")).toEpochSecond(time, ZoneOffset.UTC);
    int offset = 3600 * number(parts, "hours") + 60 * number(parts, "minutes");
    long whole =
        local + number(parts, "second") + ("-".equals(parts.group("sign")) ? offset : -offset);
    return new BigDecimal("0." + Objects.requireNonNullElse(parts.group("fraction"), "0"))
        .add(BigDecimal.valueOf(whole));
  }

  private static int number(Matcher parts, String name) {
    return parts.group(name) == null ? 0 : Integer.parseInt(parts.group(name));
  }
}
