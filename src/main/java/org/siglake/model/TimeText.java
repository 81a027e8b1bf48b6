package org.siglake.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;

/**
 * Writes a time in UTC as RFC 3339. By hand, since the JDK would take a fifth of an export's time
 * and a third of an import's.
 */
public final class TimeText {
  private static final DateTimeFormatter ANY_YEAR =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT);
  private static final byte[] BLANK = "0000-00-00T00:00:00.000000000Z".getBytes(ISO_8859_1);

  private TimeText() {}

  /** With six decimals. */
  public static String of(Instant time) {
    return of(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
  }

  public static String of(LocalDateTime time) {
    return hasFourDigits(time)
        ? write(time, 6, time.get(ChronoField.MICRO_OF_SECOND))
        : ANY_YEAR.format(time);
  }

  /** What {@link Instant#toString} gives: the fewest of 0, 3, 6 or 9 decimals that lose nothing. */
  public static String exact(Instant instant) {
    LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    int decimals = 9;
    int fraction = time.get(ChronoField.NANO_OF_SECOND);
    for (; decimals > 0 && fraction % 1000 == 0; decimals -= 3) {
      fraction /= 1000;
    }
    return hasFourDigits(time) ? write(time, decimals, fraction) : instant.toString();
  }

  private static boolean hasFourDigits(LocalDateTime time) {
    return time.getYear() >= 0 && time.getYear() <= 9999;
  }

  private static String write(LocalDateTime time, int decimals, int fraction) {
    byte[] text = BLANK.clone();
    putBefore(4, time.getYear(), text);
    putBefore(7, time.getMonthValue(), text);
    putBefore(10, time.getDayOfMonth(), text);
    putBefore(13, time.getHour(), text);
    putBefore(16, time.getMinute(), text);
    putBefore(19, time.getSecond(), text);
    int end = decimals == 0 ? 19 : 20 + decimals;
    putBefore(end, fraction, text);
    text[end] = 'Z';
    return new String(text, 0, end + 1, ISO_8859_1);
  }

  private static void putBefore(int end, int number, byte[] text) {
    int at = end;
    for (int rest = number; rest > 0; rest /= 10) {
      text[--at] = (byte) ('0' + rest % 10);
    }
  }
}
