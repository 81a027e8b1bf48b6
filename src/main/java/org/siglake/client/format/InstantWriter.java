package org.siglake.client.format;

import java.time.Instant;

/**
 * Writes what {@link Instant#toString} does, which would take a third of an import's time. The
 * lines of a log mostly share their minute, so that part is written once. Not thread-safe.
 */
public final class InstantWriter {
  private static final int MINUTE_LENGTH = "2024-03-01T10:00:".length();
  private static final int NANOS_PER_SECOND = 1_000_000_000;

  private final StringBuilder text = new StringBuilder();
  private long minute = Long.MIN_VALUE;

  /** The year must have four digits. */
  public String write(Instant instant) {
    int second = Math.floorMod(instant.getEpochSecond(), 60);
    if (instant.getEpochSecond() - second != minute) {
      minute = instant.getEpochSecond() - second;
      text.setLength(0);
      text.append(instant);
    }
    text.setLength(MINUTE_LENGTH);
    text.append(second / 10).append(second % 10);
    int nanos = instant.getNano();
    if (nanos > 0) {
      int digits = nanos % 1_000_000 == 0 ? 3 : nanos % 1000 == 0 ? 6 : 9;
      // The added 1 keeps the leading zeros.
      text.append('.').append(Integer.toString(NANOS_PER_SECOND + nanos), 1, 1 + digits);
    }
    return text.append('Z').toString();
  }
}
