package org.siglake.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.Access;
import org.siglake.query.admission.Arrival.Question;
import org.siglake.query.format.Format;
import org.siglake.search.TimeValue;
import org.siglake.sql.Query;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** SQL text and its options: the body of {@code POST /api/v1/sql}, which a job also stores. */
@Schema(requiredProperties = "query")
public record SqlRequest(
    @Nullable String query,
    @ArraySchema(
            arraySchema = @Schema(description = "The values of $1, $2 and so on, or of each ?"),
            schema = @Schema(implementation = Object.class))
        @Nullable List<JsonNode> params,
    @Schema(allowableValues = {"records", "ndjson", "csv"}) @Nullable String format,
    @Nullable Boolean defaultOrder,
    @Schema(allowableValues = {INTERACTIVE, BATCH}) @Nullable String priority,
    @Schema(allowableValues = {EMBEDDED, TRINO}) @Nullable String engine,
    @Nullable Boolean dryRun,
    @Nullable Boolean allowPartial,
    @Schema(description = "max_rows_returned, max_rows_scanned, max_bytes_scanned, timeout_seconds")
        @Nullable Map<String, Object> limits,
    @Schema(description = "Each table has only its rows from this time on") @Nullable String start,
    @Schema(description = "Each table has only its rows before this time, which is then now()")
        @Nullable String end) {
  static final String INTERACTIVE = "interactive";
  public static final String BATCH = "batch";
  static final String EMBEDDED = "embedded";
  static final String TRINO = "trino";

  private static final String ROWS_RETURNED = "max_rows_returned";
  private static final String ROWS_SCANNED = "max_rows_scanned";
  private static final String BYTES_SCANNED = "max_bytes_scanned";
  private static final String TIMEOUT = "timeout_seconds";
  private static final List<String> LIMITS =
      List.of(ROWS_RETURNED, ROWS_SCANNED, BYTES_SCANNED, TIMEOUT);

  /** Stands in the audit for a body that is not a request. */
  public static SqlRequest ofText(String text) {
    return new SqlRequest(text, null, null, null, null, null, null, null, null, null, null);
  }

  public void validate() {
    if (format != null && Format.named(format).isEmpty()) {
      throw SiglakeException.invalid(
          "\"format\" cannot be %s: use records, ndjson or csv.", format);
    }
    if (priority != null && !priority.equals(INTERACTIVE) && !runsAsJob()) {
      throw SiglakeException.invalid(
          "\"priority\" cannot be %s: use interactive or batch.", priority);
    }
    if (engine != null && !engine.equals(EMBEDDED) && !engine.equals(TRINO)) {
      throw SiglakeException.invalid("\"engine\" cannot be %s: use embedded or trino.", engine);
    }
    if (TRINO.equals(engine) && !runsAsJob()) {
      throw SiglakeException.invalid(
          "Trino runs only jobs. Add \"priority\": \"batch\", or leave out \"engine\".");
    }
    if (limits != null) {
      limits.forEach(SqlRequest::validateLimit);
    }
  }

  public String sql() {
    return requireNonNull(query);
  }

  /** The parameters are in a comment, as the audit should show what was asked for. */
  public Question question(boolean wantsRows) {
    return new Question(
        params == null || params.isEmpty()
            ? sql()
            : sql() + "\n-- params: " + JsonMapper.shared().writeValueAsString(params),
        wantsRows ? resultFormat().toString() : null,
        runsAsJob() ? BATCH : INTERACTIVE);
  }

  public Format resultFormat() {
    return Optional.ofNullable(format).flatMap(Format::named).orElse(Format.RECORDS);
  }

  public boolean runsAsJob() {
    return BATCH.equals(priority);
  }

  public boolean asksOnlyForCost() {
    return requireNonNullElse(dryRun, false);
  }

  /** A request may lower the server's limits, and never raise them. */
  public Query toQuery(Access access, QuerySettings settings, Instant arrived) {
    long maxRows = resultFormat() == Format.RECORDS ? settings.maxRows() : Query.Limits.NONE;
    return new Query(
        access,
        new Query.Sql(
            sql(),
            requireNonNullElse(params, List.of()),
            requireNonNullElse(defaultOrder, !runsAsJob()),
            TimeValue.range(start, end, arrived)),
        requireNonNullElse(allowPartial, false) || asksOnlyForCost(),
        new Query.Limits(
            Math.min(maxRows, limit(ROWS_RETURNED)), limit(ROWS_SCANNED), limit(BYTES_SCANNED)),
        TRINO.equals(engine) ? Query.Engine.TRINO : Query.Engine.EMBEDDED);
  }

  public Duration timeoutWithin(Duration most) {
    return Duration.ofSeconds(Math.min(most.toSeconds(), limit(TIMEOUT)));
  }

  private long limit(String name) {
    return limits != null && limits.get(name) instanceof Number value
        ? value.longValue()
        : Query.Limits.NONE;
  }

  private static void validateLimit(String name, @Nullable Object value) {
    if (!LIMITS.contains(name)) {
      throw ErrorCode.UNPROCESSABLE.error(
          "Unknown limit \"%s\". The limits are %s.", name, String.join(", ", LIMITS));
    }
    long least = name.equals(TIMEOUT) ? 1 : 0;
    boolean whole = value instanceof Integer || value instanceof Long;
    if (value != null && !(whole && ((Number) value).longValue() >= least)) {
      throw ErrorCode.UNPROCESSABLE.error(
          "The limit \"%s\" must be a whole number from %d to 2^63 - 1.", name, least);
    }
  }
}
