package org.siglake.logql.text;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** The kinds of number that a label's text can stand for. */
public enum Quantity {
  NUMBER,
  /** In seconds, of text such as {@code 1h30m} or {@code 250ms}. */
  DURATION,
  /** Of text such as {@code 2KB} or {@code 1.5 MiB}. */
  BYTES;

  private static final int LONGEST = 400;
  private static final String DECIMAL = "(?:\\d++(?:\\.\\d*+)?|\\.\\d++)";
  private static final Pattern FINITE = Pattern.compile("[-+]?" + DECIMAL + "(?:[eE][-+]?\\d++)?");
  private static final Pattern INFINITE = Pattern.compile("(?i)[-+]?inf(?:inity)?");
  private static final Pattern SPAN = Pattern.compile("(" + DECIMAL + ")([nuµμm]?s|[mhdwy])");
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d[\\d,]*+(?:\\.\\d*+)?|\\.\\d++) *+(?:([kmgtpe])(i)?)?b? *+");

  /** Nothing if the text is no such quantity. */
  public OptionalDouble read(String text) {
    if (text.length() > LONGEST) {
      return OptionalDouble.empty();
    }
    return switch (this) {
      case NUMBER -> number(text);
      case BYTES -> bytes(text);
      // Programs write no days, and "5d" in a log is as likely an id.
      case DURATION ->
          CharMatcher.anyOf("dwy").matchesAnyOf(text)
              ? OptionalDouble.empty()
              : nanos(text).stream().mapToDouble(nanos -> nanos / 1e9).findFirst();
    };
  }

  /** Says that a label's text is no such quantity. */
  public String refusal(String label) {
    return "The label %s is not %s."
        .formatted(label, this == BYTES ? "a size" : this == DURATION ? "a duration" : "a number");
  }

  /** Of a duration in a query, which may also have days, weeks and years. */
  public static OptionalLong nanos(String text) {
    int at = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    if (text.substring(at).equals("0")) {
      return OptionalLong.of(0);
    }
    BigDecimal total = BigDecimal.ZERO;
    Matcher span = SPAN.matcher(text);
    do {
      if (text.length() > LONGEST || !span.region(at, text.length()).lookingAt()) {
        return OptionalLong.empty();
      }
      total =
          total.add(
              new BigDecimal(span.group(1)).multiply(BigDecimal.valueOf(unit(span.group(2)))));
      at = span.end();
    } while (at < text.length());
    return total.toBigInteger().bitLength() < Long.SIZE
        ? OptionalLong.of(text.startsWith("-") ? -total.longValue() : total.longValue())
        : OptionalLong.empty();
  }

  /** With all its digits and no exponent, as a sample's value is written. */
  public static String print(double number) {
    if (Double.isFinite(number)) {
      return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
    return Double.isNaN(number) ? "NaN" : number > 0 ? "+Inf" : "-Inf";
  }

  private static OptionalDouble number(String text) {
    if (FINITE.matcher(text).matches()) {
      return DoubleStream.of(Double.parseDouble(text)).filter(Double::isFinite).findFirst();
    }
    if (INFINITE.matcher(text).matches()) {
      return OptionalDouble.of(
          text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
    }
    return text.equalsIgnoreCase("nan") ? OptionalDouble.of(Double.NaN) : OptionalDouble.empty();
  }

  private static OptionalDouble bytes(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      return OptionalDouble.empty();
    }
    int power =
        size.group(2) == null ? 0 : "kmgtpe".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
    double unit = Math.pow(size.group(3) == null ? 1000 : 1024, power);
    return OptionalDouble.of(Math.floor(Double.parseDouble(size.group(1).replace(",", "")) * unit));
  }

  private static long unit(String name) {
    return switch (name) {
      case "ns" -> 1;
      case "ms" -> TimeUnit.MILLISECONDS.toNanos(1);
      case "s" -> TimeUnit.SECONDS.toNanos(1);
      case "m" -> TimeUnit.MINUTES.toNanos(1);
      case "h" -> TimeUnit.HOURS.toNanos(1);
      case "d" -> TimeUnit.DAYS.toNanos(1);
      case "w" -> TimeUnit.DAYS.toNanos(7);
      case "y" -> TimeUnit.DAYS.toNanos(365);
      default -> TimeUnit.MICROSECONDS.toNanos(1);
    };
  }
}
