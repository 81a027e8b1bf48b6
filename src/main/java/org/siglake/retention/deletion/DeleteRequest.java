package org.siglake.retention.deletion;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexPattern;
import org.siglake.table.TableState;
import tools.jackson.databind.JsonNode;

/**
 * The body that makes a delete task.
 *
 * @param indexId the name of a table, or a pattern with {@code *}
 * @param eraseAudit whether the rows of {@code query_audit} that quote the predicate's values go
 *     too
 */
@Schema(requiredProperties = {"index_id", "predicate_sql"})
public record DeleteRequest(
    String indexId,
    String predicateSql,
    @Schema(implementation = String.class) @Nullable JsonNode startTs,
    @Schema(implementation = String.class) @Nullable JsonNode endTs,
    boolean dryRun,
    boolean eraseAudit) {

  public DeleteRequest {
    ConfigJson.require(indexId, "index_id");
    ConfigJson.require(predicateSql, "predicate_sql");
  }

  Optional<IndexPattern> pattern() {
    return indexId.contains("*") ? Optional.of(new IndexPattern(indexId)) : Optional.empty();
  }

  /** The task for one table. */
  DeleteTask toTask(String id, TableState table, Instant now) {
    Instant start = DeleteBounds.read("start_ts", startTs, now);
    Instant end = DeleteBounds.read("end_ts", endTs, now);
    if (start != null && end != null && !start.isBefore(end)) {
      throw SiglakeException.invalid(
          "start_ts (%s) must be before end_ts (%s), which is exclusive.", start, end);
    }
    return new DeleteTask(
        id,
        table.id(),
        pattern().orElse(null),
        table.uuid(),
        predicateSql,
        start,
        end,
        now,
        DeleteTask.State.PENDING,
        0,
        0,
        DeleteTask.Copies.NONE,
        null);
  }
}
