package org.siglake.logql.scan;

import java.util.Map;
import org.siglake.errors.SiglakeException;
import org.springframework.util.unit.DataSize;

/**
 * Refuses a query whose series or lines would take more of the heap than it may. Not thread-safe.
 */
public final class HeapAllowance {
  /** A map's entry, and the header of a string. */
  private static final int BYTES_PER_LABEL = 80;

  private final long limit;
  private long used;

  public HeapAllowance(long limit) {
    this.limit = limit;
  }

  public static long sizeOf(Map<String, String> labels) {
    return labels.values().stream().mapToLong(value -> BYTES_PER_LABEL + value.length()).sum()
        + BYTES_PER_LABEL;
  }

  public void take(long bytes) {
    used += bytes;
    if (used > limit) {
      throw SiglakeException.invalid(
          "The query needs more than %d MiB for its series or lines. Group it with \"by\", ask for fewer lines or a shorter time, or raise --memory-limit.",
          DataSize.ofBytes(limit).toMegabytes());
    }
  }
}
