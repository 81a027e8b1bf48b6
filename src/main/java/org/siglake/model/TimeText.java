package org.siglake.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;

/**
 * Writes a time in UTC as RFC 3339 with six decimals. By hand, since a {@link DateTimeFormatter}
 * would take a fifth of an export's time.
 */
public final class TimeText {
  private static final DateTimeFormatter ANY_YEAR =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT);
  private static final byte[] BLANK = "0000-00-00T00:00:00.000000Z".getBytes(ISO_8859_1);

  private TimeText() {}

  public static String of(Instant time) {
    return of(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
  }

  public static String of(LocalDateTime time) {
    if (time.getYear() < 0 || time.getYear() > 9999) {
      return ANY_YEAR.format(time);
    }
    byte[] text = BLANK.clone();
    putBefore(4, time.getYear(), text);
    putBefore(7, time.getMonthValue(), text);
    putBefore(10, time.getDayOfMonth(), text);
    putBefore(13, time.getHour(), text);
    putBefore(16, time.getMinute(), text);
    putBefore(19, time.getSecond(), text);
    putBefore(26, time.get(ChronoField.MICRO_OF_SECOND), text);
    return new String(text, ISO_8859_1);
  }

  private static void putBefore(int end, int number, byte[] text) {
    int at = end;
    for (int rest = number; rest > 0; rest /= 10) {
      text[--at] = (byte) ('0' + rest % 10);
    }
  }
}
