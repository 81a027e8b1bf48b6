package org.siglake.retention;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.IndexId;
import org.siglake.platform.SiglakeException;
import org.siglake.table.TableState;
import tools.jackson.databind.JsonNode;

/** The body that makes a delete task. Its times are in any form that a document's time may take. */
@Schema(requiredProperties = {"index_id", "predicate_sql"})
record DeleteRequest(
    IndexId indexId,
    String predicateSql,
    @Schema(implementation = String.class) @Nullable JsonNode startTs,
    @Schema(implementation = String.class) @Nullable JsonNode endTs) {

  DeleteRequest {
    ConfigJson.require(indexId, "index_id");
    ConfigJson.require(predicateSql, "predicate_sql");
    Instant start = time("start_ts", startTs);
    Instant end = time("end_ts", endTs);
    if (start != null && end != null && !start.isBefore(end)) {
      throw SiglakeException.invalid(
          "start_ts (%s) must be before end_ts (%s), which is exclusive.".formatted(start, end));
    }
  }

  DeleteTask toTask(TableState table, Instant now) {
    return new DeleteTask(
        UUID.randomUUID().toString(),
        indexId,
        table.uuid(),
        predicateSql,
        time("start_ts", startTs),
        time("end_ts", endTs),
        now,
        DeleteTask.State.PENDING,
        0,
        0,
        null);
  }

  private static @Nullable Instant time(String key, @Nullable JsonNode value) {
    if (value == null || value.isNull()) {
      return null;
    }
    return Optional.of(value)
        .filter(given -> given.isString() || given.isIntegralNumber())
        .flatMap(given -> EventTime.tryParse(given.asString()))
        .orElseThrow(
            () ->
                SiglakeException.invalid(
                    "%s must be a time such as \"2026-10-01T12:00:00Z\", or a whole number since the epoch."
                        .formatted(key)));
  }
}
