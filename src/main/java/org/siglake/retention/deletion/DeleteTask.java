package org.siglake.retention.deletion;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.IndexPattern;
import org.siglake.sql.RowFilter;
import org.siglake.table.commit.PendingDelete;

/**
 * A request to delete rows of one table, and how far it has come. A request with a pattern makes
 * one for each index, whose ids are the request's with {@code -NUMBER} after it.
 *
 * @param predicateSql forgotten once the task is done, as it may hold the text that was to go
 * @param startTs the earliest event time to delete, inclusive
 * @param endTs the latest, exclusive
 * @param createdAt what {@code now()} stands for in the predicate
 * @param copies null in a record of version 1, whose predicate was to be read as a query's
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DeleteTask(
    String taskId,
    IndexId indexId,
    @Nullable IndexPattern pattern,
    String tableUuid,
    @Nullable String predicateSql,
    @Nullable Instant startTs,
    @Nullable Instant endTs,
    Instant createdAt,
    State state,
    long rowsDeleted,
    long filesRewritten,
    @Nullable Copies copies,
    @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String error) {

  /** Starts an error whose rest may quote the predicate or a row. */
  static final String PREDICATE_FAILED = "The predicate could not be applied.";

  public enum State {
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

  /**
   * What the task does in the system tables.
   *
   * @param auditRows how many quoted its values when it was made, if they were counted
   */
  record Copies(
      boolean eraseAudit,
      @Nullable Long auditRows,
      long auditRowsDeleted,
      long rejectedDocumentsDeleted) {
    static final Copies NONE = new Copies(false, null, 0, 0);
  }

  /** The id that the caller knows. */
  String requestId() {
    return pattern == null ? taskId : taskId.substring(0, taskId.lastIndexOf('-'));
  }

  Copies copiesOrNone() {
    return requireNonNullElse(copies, Copies.NONE);
  }

  public boolean hasEnded() {
    return state == State.DONE || state == State.FAILED;
  }

  DeleteTask with(PendingDelete progress) {
    State next = progress.sequence() == null ? State.PENDING : State.RUNNING;
    return new DeleteTask(
        taskId,
        indexId,
        pattern,
        tableUuid,
        predicateSql,
        startTs,
        endTs,
        createdAt,
        next,
        progress.rowsDeleted(),
        progress.filesRewritten(),
        copies,
        null);
  }

  DeleteTask with(Copies counted) {
    return movedTo(state, predicateSql, counted, error);
  }

  DeleteTask done() {
    return movedTo(State.DONE, /* sql= */ null, copiesOrNone(), null);
  }

  DeleteTask failed(String reason) {
    return movedTo(State.FAILED, predicateSql, copiesOrNone(), reason);
  }

  /** Without the text that was to go. Any error of version 1 may hold it. */
  public DeleteTask withoutQuotes() {
    boolean quotes = error != null && (copies == null || error.startsWith(PREDICATE_FAILED));
    return movedTo(state, /* sql= */ null, copiesOrNone(), quotes ? PREDICATE_FAILED : error);
  }

  private DeleteTask movedTo(
      State next, @Nullable String sql, Copies counted, @Nullable String reason) {
    return new DeleteTask(
        taskId,
        indexId,
        pattern,
        tableUuid,
        sql,
        startTs,
        endTs,
        createdAt,
        next,
        rowsDeleted,
        filesRewritten,
        counted,
        reason);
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
