package org.siglake.sql.duckdb;

import java.time.Duration;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;

/** The moment at which a query's time is up. */
public final class Deadline {
  private final Duration timeout;
  private final long startNanos = System.nanoTime();

  /** Starts counting now. */
  public Deadline(Duration timeout) {
    this.timeout = timeout;
  }

  /** At least a millisecond, or the query fails here. */
  Duration remaining() {
    Duration remaining = timeout.minusNanos(System.nanoTime() - startNanos);
    if (remaining.toMillis() < 1) {
      throw passed();
    }
    return remaining;
  }

  SiglakeException passed() {
    return new SiglakeException(
        ErrorCode.TIMEOUT,
        "The query was stopped at the time limit of "
            + timeout.toSeconds()
            + " s. Narrow its time range or its joins.");
  }
}
