package org.siglake.audit;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.siglake.security.Identity;

/**
 * One row of {@code query_audit}.
 *
 * @param timestamp when the query arrived
 * @param estimate null if the query was never planned
 */
public record AuditRecord(
    Instant timestamp,
    Identity caller,
    String endpoint,
    String query,
    @Nullable String format,
    String priority,
    Duration duration,
    Status status,
    @Nullable Estimate estimate,
    boolean truncated,
    @Nullable String error) {
  private static final int FIXED_BYTES = 256;

  /** How a query ended. */
  public enum Status {
    SUCCEEDED,
    FAILED,
    REFUSED,
    CANCELLED,
    TIMEOUT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What the plan of a query said it would take. */
  public record Estimate(String complexity, long bytes, long rows) {}

  /** This record with no more than so many characters of each text that a caller can make long. */
  AuditRecord clipped(int length) {
    return new AuditRecord(
        timestamp,
        caller,
        endpoint,
        clip(query, length),
        format,
        priority,
        duration,
        status,
        estimate,
        truncated,
        error == null ? null : clip(error, length));
  }

  /** In the order of the table's columns. */
  List<@Nullable Object> values() {
    return Arrays.asList(
        timestamp,
        caller.subject(),
        caller.email(),
        endpoint,
        query,
        format,
        priority,
        duration.toMillis(),
        status,
        estimate == null ? null : estimate.complexity(),
        estimate == null ? null : estimate.bytes(),
        estimate == null ? null : estimate.rows(),
        truncated,
        error);
  }

  /** About how much of the heap it holds. */
  long bytes() {
    return FIXED_BYTES + 2L * (query.length() + (error == null ? 0 : error.length()));
  }

  private static String clip(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    int end = Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length;
    return text.substring(0, end) + "…";
  }
}
