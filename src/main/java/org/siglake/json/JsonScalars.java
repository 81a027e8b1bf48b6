package org.siglake.json;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.siglake.bytes.ByteBuilder;

/** Reads numbers and truth values that are written as JSON writes them, exactly. */
public final class JsonScalars {
  /** What {@link #plainLong} returns for text that needs the slower way. */
  public static final long NOT_PLAIN = Long.MIN_VALUE;

  // Bounded, so that no text makes the arithmetic on it expensive.
  private static final int MAX_LENGTH = 400;
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][+-]?[0-9]{1,3})?");

  private JsonScalars() {}

  /** The value of a whole number that has no fraction or exponent and fits a long. */
  public static long plainLong(ByteBuilder text) {
    byte[] bytes = text.array();
    int end = text.length();
    int start = end > 0 && bytes[0] == '-' ? 1 : 0;
    if (start == end || end - start > 19 || (bytes[start] == '0' && end - start > 1)) {
      return NOT_PLAIN;
    }
    long value = 0;
    for (int i = start; i < end; i++) {
      int digit = bytes[i] - '0';
      if (digit < 0 || digit > 9) {
        return NOT_PLAIN;
      }
      value = value * 10 + digit;
    }
    // Nineteen digits stay below 2^64, so an overflow shows in the sign.
    if (value < 0) {
      return NOT_PLAIN;
    }
    return start == 0 ? value : -value;
  }

  /** The number as a long, however it is spelt, if that loses nothing. */
  public static OptionalLong wholeNumber(ByteBuilder text) {
    return decimal(text).map(JsonScalars::exactLong).orElse(OptionalLong.empty());
  }

  /** True or false, in any letter case. */
  public static Optional<Boolean> bool(ByteBuilder text) {
    String word = text.toString();
    return Stream.of(true, false)
        .filter(truth -> word.equalsIgnoreCase(truth.toString()))
        .findFirst();
  }

  public static Optional<BigDecimal> decimal(ByteBuilder text) {
    return literal(text).map(BigDecimal::new);
  }

  /** The nearest double, unless the number is beyond what a double can hold. */
  public static Optional<Double> finiteDouble(ByteBuilder text) {
    double plain = plainDecimal(text);
    return Double.isNaN(plain)
        ? literal(text).map(Double::valueOf).filter(Double::isFinite)
        : Optional.of(plain);
  }

  /**
   * The value of up to fifteen digits with perhaps a point among them, and else NaN. Both they and
   * the power of ten are exact as doubles, so the one division rounds as a full parse would.
   */
  private static double plainDecimal(ByteBuilder text) {
    byte[] bytes = text.array();
    int end = text.length();
    boolean leadingZero = end > 1 && bytes[0] == '0' && bytes[1] != '.';
    if (end == 0 || end > 15 || leadingZero) {
      return Double.NaN;
    }
    long digits = 0;
    long scale = 0;
    for (int i = 0; i < end; i++) {
      if (bytes[i] >= '0' && bytes[i] <= '9') {
        digits = digits * 10 + (bytes[i] - '0');
        scale *= 10;
      } else if (bytes[i] == '.' && scale == 0 && i > 0 && i < end - 1) {
        scale = 1;
      } else {
        return Double.NaN;
      }
    }
    return (double) digits / (double) Math.max(1, scale);
  }

  /** The number as a long, if that loses nothing. */
  static OptionalLong exactLong(BigDecimal number) {
    try {
      return OptionalLong.of(number.longValueExact());
    } catch (ArithmeticException e) {
      return OptionalLong.empty();
    }
  }

  private static Optional<String> literal(ByteBuilder text) {
    return text.length() > MAX_LENGTH
        ? Optional.empty()
        : Optional.of(text.toString()).filter(literal -> NUMBER.matcher(literal).matches());
  }
}
