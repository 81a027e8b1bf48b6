package org.siglake.retention.deletion;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.IndexPattern;
import org.siglake.retention.deletion.DeleteTask.State;

/**
 * A delete task as its caller sees it, summed over the indexes of a pattern.
 *
 * @param indexes each index of a pattern
 */
@Schema(name = "DeleteTask")
@JsonInclude(JsonInclude.Include.NON_NULL)
record DeleteReport(
    String taskId,
    String indexId,
    @Nullable String tableUuid,
    @Nullable String predicateSql,
    @Nullable Instant startTs,
    @Nullable Instant endTs,
    Instant createdAt,
    State state,
    long rowsDeleted,
    long filesRewritten,
    long rejectedDocumentsDeleted,
    boolean eraseAudit,
    @Nullable Long auditRows,
    long auditRowsDeleted,
    @Nullable List<Index> indexes,
    @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String error) {

  @Schema(name = "DeleteTaskIndex")
  record Index(IndexId indexId, State state, long rowsDeleted, @Nullable String error) {}

  /** Takes all the tasks of one request. */
  static DeleteReport of(List<DeleteTask> tasks) {
    List<DeleteTask> parts =
        tasks.stream().sorted(Comparator.comparing(DeleteTask::indexId)).toList();
    DeleteTask first = parts.get(0);
    IndexPattern pattern = first.pattern();
    List<Index> indexes =
        parts.stream()
            .map(part -> new Index(part.indexId(), part.state(), part.rowsDeleted(), part.error()))
            .toList();
    return new DeleteReport(
        first.requestId(),
        pattern == null ? first.indexId().value() : pattern.text(),
        pattern == null ? first.tableUuid() : null,
        any(parts, DeleteTask::predicateSql),
        first.startTs(),
        first.endTs(),
        first.createdAt(),
        state(parts),
        sum(parts, DeleteTask::rowsDeleted),
        sum(parts, DeleteTask::filesRewritten),
        sum(parts, part -> part.copiesOrNone().rejectedDocumentsDeleted()),
        parts.stream().anyMatch(part -> part.copiesOrNone().eraseAudit()),
        any(parts, part -> part.copiesOrNone().auditRows()),
        sum(parts, part -> part.copiesOrNone().auditRowsDeleted()),
        pattern == null ? null : indexes,
        any(parts, DeleteReport::error));
  }

  private static State state(List<DeleteTask> parts) {
    if (parts.stream().allMatch(DeleteTask::hasEnded)) {
      return parts.stream().allMatch(part -> part.state() == State.DONE)
          ? State.DONE
          : State.FAILED;
    }
    return parts.stream().allMatch(part -> part.state() == State.PENDING)
        ? State.PENDING
        : State.RUNNING;
  }

  private static @Nullable String error(DeleteTask part) {
    return part.pattern() == null || part.error() == null
        ? part.error()
        : "In \"%s\": %s".formatted(part.indexId(), part.error());
  }

  private static long sum(List<DeleteTask> parts, ToLongFunction<DeleteTask> count) {
    return parts.stream().mapToLong(count).sum();
  }

  private static <T> @Nullable T any(
      List<DeleteTask> parts, Function<DeleteTask, @Nullable T> value) {
    return parts.stream().map(value).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
