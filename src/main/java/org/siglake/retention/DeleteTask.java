package org.siglake.retention;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexId;
import org.siglake.sql.RowFilter;
import org.siglake.table.PendingDelete;

/**
 * A request to delete rows, and how far it has come.
 *
 * @param predicateSql forgotten once the task is done, as it may hold the text that was to go
 * @param startTs the earliest event time to delete, inclusive
 * @param endTs the latest, exclusive
 * @param createdAt what {@code now()} stands for in the predicate
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record DeleteTask(
    String taskId,
    IndexId indexId,
    String tableUuid,
    @Nullable String predicateSql,
    @Nullable Instant startTs,
    @Nullable Instant endTs,
    Instant createdAt,
    State state,
    long rowsDeleted,
    long filesRewritten,
    @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String error) {

  enum State {
    PENDING,
    RUNNING,
    DONE,
    FAILED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  boolean hasEnded() {
    return state == State.DONE || state == State.FAILED;
  }

  DeleteTask with(PendingDelete progress) {
    State next = progress.sequence() == null ? State.PENDING : State.RUNNING;
    return movedTo(next, predicateSql, progress.rowsDeleted(), progress.filesRewritten(), null);
  }

  DeleteTask done() {
    return movedTo(State.DONE, /* sql= */ null, rowsDeleted, filesRewritten, null);
  }

  DeleteTask failed(String reason) {
    return movedTo(State.FAILED, predicateSql, rowsDeleted, filesRewritten, reason);
  }

  private DeleteTask movedTo(
      State next, @Nullable String sql, long rows, long files, @Nullable String reason) {
    return new DeleteTask(
        taskId, indexId, tableUuid, sql, startTs, endTs, createdAt, next, rows, files, reason);
  }

  /**
   * A system table has no lane, and its time is that of arrival, so there the clock is the fence.
   */
  RowFilter filter() {
    Instant end =
        indexId.isSystemTable() && (endTs == null || endTs.isAfter(createdAt)) ? createdAt : endTs;
    return new RowFilter(requireNonNull(predicateSql), createdAt, startTs, end);
  }
}
