package org.siglake.catalog;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexId;

/**
 * How far one index's rows have come.
 *
 * @param pendingRows acknowledged, and not yet committed
 * @param oldestAgeSeconds since the first row of the oldest pending segment arrived
 * @param advice what to do, if the rows will not commit by themselves
 */
public record LaneStatus(
    IndexId indexId,
    State state,
    long pendingRows,
    long pendingBytes,
    int pendingSegments,
    @Nullable Long oldestAgeSeconds,
    @Nullable String advice) {

  /** What a lane is doing. */
  public enum State {
    IDLE,
    DRAINING,
    /** No index has the id, and no template matches it. */
    UNRESOLVED,
    /** The rows have a table, and should have been committed to it by now. */
    STALLED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
