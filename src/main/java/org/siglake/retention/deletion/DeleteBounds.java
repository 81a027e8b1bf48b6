package org.siglake.retention.deletion;

import com.google.common.base.Strings;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import tools.jackson.databind.JsonNode;

/** Reads the bounds of a delete task. A time that could mean another one is refused. */
final class DeleteBounds {
  private static final Pattern RFC_3339 = Pattern.compile("(?s)[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ].*");

  /** Seconds, or milliseconds, microseconds or nanoseconds, from September 2001 on. */
  private static final Pattern EPOCH_NUMBER = Pattern.compile("([1-9][0-9]{9})((?:[0-9]{3}){0,3})");

  /**
   * A date and an hour without their punctuation, which has as many digits as a time in seconds.
   */
  private static final Pattern DATE_AND_HOUR =
      Pattern.compile("(19|20)[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])([01][0-9]|2[0-3])");

  private static final Duration YEAR = Duration.ofDays(366);

  private DeleteBounds() {}

  static @Nullable Instant read(String key, @Nullable JsonNode value, Instant now) {
    if (value == null || value.isNull()) {
      return null;
    }
    String text = value.isString() || value.isIntegralNumber() ? value.asString() : "";
    return withZone(text)
        .or(() -> sinceEpoch(text, now))
        .orElseThrow(
            () ->
                SiglakeException.invalid(
                    "%s must be a time that can be read in one way only, and %s is not. Write it with"
                        + " its zone, as in \"2026-10-01T12:00:00Z\". A number since the epoch must be"
                        + " 0, or have 10, 13, 16 or 19 digits, lie at most a year ahead and spell no date.",
                    key, value));
  }

  /** Whether a stored bound looks like what a date without punctuation, or a count, comes to. */
  static boolean mayBeMisread(Instant bound) {
    if (bound.equals(Instant.EPOCH)) {
      return false;
    }
    return Duration.between(Instant.EPOCH, bound).abs().compareTo(YEAR.multipliedBy(10)) < 0
        || DATE_AND_HOUR.matcher(Long.toString(bound.getEpochSecond())).matches();
  }

  private static Optional<Instant> withZone(String text) {
    try {
      return Optional.of(text)
          .filter(RFC_3339.asMatchPredicate())
          .map(time -> OffsetDateTime.parse(time.replaceFirst("^(.{10}) ", "$1T")).toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static Optional<Instant> sinceEpoch(String text, Instant now) {
    if (text.equals("0")) {
      return Optional.of(Instant.EPOCH);
    }
    Matcher number = EPOCH_NUMBER.matcher(text);
    if (!number.matches() || DATE_AND_HOUR.matcher(number.group(1)).matches()) {
      return Optional.empty();
    }
    long nanos = Long.parseLong(Strings.padEnd(number.group(2), 9, '0'));
    return Optional.of(Instant.ofEpochSecond(Long.parseLong(number.group(1)), nanos))
        .filter(now.plus(YEAR)::isAfter);
  }
}
