package org.siglake.wal.format;

import java.security.SecureRandom;
import java.time.Clock;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** One run of one process that writes to the WAL. No id is ever used again. */
public record WriterId(String value) implements Comparable<WriterId> {
  public static final String PATTERN = "[0-9a-f]{24}";

  private static final Pattern VALID = Pattern.compile(PATTERN);
  private static final SecureRandom RANDOM = new SecureRandom();

  public static Optional<WriterId> tryParse(String text) {
    return Optional.of(text).filter(VALID.asMatchPredicate()).map(WriterId::new);
  }

  /** The time leads, so that the segments of older runs sort, and drain, first. */
  public static WriterId create(Clock clock) {
    HexFormat hex = HexFormat.of();
    return new WriterId(
        hex.toHexDigits((int) clock.instant().getEpochSecond())
            + hex.toHexDigits(RANDOM.nextLong()));
  }

  @Override
  public int compareTo(WriterId other) {
    return value.compareTo(other.value);
  }

  @Override
  public String toString() {
    return value;
  }
}
