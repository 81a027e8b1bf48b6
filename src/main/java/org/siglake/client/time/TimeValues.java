package org.siglake.client.time;

import static java.util.Objects.requireNonNullElse;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads values that are a time and nothing else, in the ways that need no help: a known format, its
 * date alone, or an epoch number. Not thread-safe.
 */
public final class TimeValues implements TimeReading {
  /** Seconds to nanoseconds, from 2001 to 2096. */
  private static final Pattern EPOCH =
      Pattern.compile("[1-3]\\d{9}((?:\\d{3}){0,3})(?:[.,](\\d+))?");

  private static final int SECOND_DIGITS = 10;
  private static final int MAX_LENGTH = 80;

  private final TimeFinder finder = new TimeFinder();

  @Override
  public @Nullable LogTime read(String value) {
    if (value.length() > MAX_LENGTH) {
      return null;
    }
    LogTime time = finder.whole(value);
    if (time == null) {
      time = epoch(value);
    }
    if (time == null) {
      LogTime midnight = finder.whole(value + " 00:00");
      time = midnight == null || midnight.lacksYear() ? null : midnight;
    }
    return time != null && time.exists() ? time : null;
  }

  TimeReading inOrder(DateOrder order) {
    return value -> {
      String iso = order.toIso(value);
      return iso == null ? read(value) : read(iso);
    };
  }

  private static @Nullable LogTime epoch(String value) {
    Matcher number = EPOCH.matcher(value);
    if (!number.matches()) {
      return null;
    }
    String fraction =
        number.group(1)
            + requireNonNullElse(number.group(2), "")
            + "0".repeat(TimeFormat.NANO_DIGITS);
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(
            Long.parseLong(value, 0, SECOND_DIGITS, 10),
            Integer.parseInt(fraction, 0, TimeFormat.NANO_DIGITS, 10),
            ZoneOffset.UTC);
    return LogTime.of(time, ZoneOffset.UTC, value.length());
  }
}
