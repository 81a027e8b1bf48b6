package org.siglake.mcp;

import com.google.common.collect.ImmutableMap;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.TimeRange;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.model.Instants;
import org.siglake.query.QueryCall;
import org.siglake.search.Filter;
import org.siglake.search.TimeValue;
import org.siglake.sql.FieldScope;
import org.siglake.sql.LogQuery;
import org.siglake.sql.LogTable;
import org.siglake.sql.Query;
import tools.jackson.databind.JsonNode;

/** What a model can ask. Each answer is small enough for it to read. */
record LogTools(Clock clock) {
  private static final int DEFAULT_ROWS = 100;
  private static final int MAX_ROWS = 1000;
  private static final int MAX_FIELDS = 200;

  private static final Map<String, Object> TABLE =
      text("The name of a table, or a pattern such as app-*");
  private static final Map<String, Object> START =
      text("The first time: RFC 3339, or such as now-15m");
  private static final Map<String, Object> END =
      text("The time at which the range ends, which is not included");
  private static final Map<String, Object> SQL = text("One SELECT statement");
  private static final Map<String, Object> ROWS =
      Map.of(
          "type",
          "integer",
          "minimum",
          1,
          "maximum",
          MAX_ROWS,
          "description",
          "The most rows; by default " + DEFAULT_ROWS);

  /** The SDK checks the arguments against the schema. */
  record Tool(
      String name,
      String description,
      Map<String, Object> schema,
      BiFunction<QueryCall, JsonNode, Object> answer) {}

  List<Tool> all() {
    return List.of(
        new Tool(
            "list_tables",
            "List the tables of logs and spans.",
            schema(Map.of()),
            (call, none) -> listTables(call)),
        new Tool(
            "describe_table",
            "List a table's columns and the most common fields of its rows, with their types and how many rows have each.",
            schema(Map.of("table", TABLE, "start", START, "end", END), "table"),
            this::describe),
        new Tool(
            "search",
            "Get the newest rows that match a search, such as: timeout source:api detected_level:error",
            schema(
                Map.of(
                    "search",
                    text("Words, \"phrases\" and field:value, with OR and -; by default every row"),
                    "table",
                    TABLE,
                    "start",
                    START,
                    "end",
                    END,
                    "limit",
                    ROWS)),
            this::search),
        new Tool(
            "query_sql",
            "Run SQL, in a dialect close to PostgreSQL's. Give it a condition on the time, and aggregate where you can.",
            schema(Map.of("query", SQL, "limit", ROWS), "query"),
            (call, arguments) -> rows(call, call.query(sql(arguments), limit(arguments)))),
        new Tool(
            "explain_query",
            "Tell how SQL would be run and how much it would read, without running it.",
            schema(Map.of("query", SQL), "query"),
            (call, arguments) -> call.explain(call.query(sql(arguments), limit(arguments)))));
  }

  private static Object listTables(QueryCall call) {
    return Map.of(
        "tables",
        call.tables().stream()
            .map(LogTable::new)
            .map(
                table ->
                    ImmutableMap.of(
                        "name", table.id(),
                        "holds",
                            table.outline().id().isSystemTable()
                                ? "the server's own records"
                                : table.holdsSpans() ? "spans" : "logs",
                        "time_column", table.mapping().timestampField()))
            .toList());
  }

  private Object describe(QueryCall call, JsonNode arguments) {
    return call.fields(
        new FieldScope(
            call.access(),
            arguments.get("table").asString(),
            times(arguments),
            "",
            MAX_FIELDS,
            false));
  }

  private Object search(QueryCall call, JsonNode arguments) {
    LogQuery newest =
        new LogQuery(
            arguments.path("table").asString("*"),
            times(arguments),
            Filter.everyRow(),
            arguments.path("search").asString(""),
            new LogQuery.Rows(List.of(LevelDetector.COLUMN, "*"), LogQuery.Order.NEWEST_FIRST),
            limit(arguments) + 1L);
    return rows(call, call.query(newest, limit(arguments)));
  }

  private static Object rows(QueryCall call, Query query) {
    ShortResult result = new ShortResult();
    return result.toAnswer(call.run(query, result));
  }

  private static Query.Sql sql(JsonNode arguments) {
    return new Query.Sql(arguments.get("query").asString(), List.of(), true);
  }

  private static int limit(JsonNode arguments) {
    return arguments.path("limit").asInt(DEFAULT_ROWS);
  }

  private TimeRange times(JsonNode arguments) {
    TimeRange times =
        new TimeRange(
            micros(arguments, "start").orElse(Long.MIN_VALUE),
            micros(arguments, "end").map(end -> end - 1).orElse(Long.MAX_VALUE));
    if (times.minMicros() > times.maxMicros()) {
      throw SiglakeException.invalid("end must be later than start.");
    }
    return times;
  }

  private Optional<Long> micros(JsonNode arguments, String name) {
    return Optional.of(arguments.path(name).asString(""))
        .filter(text -> !text.isEmpty())
        .map(
            text ->
                TimeValue.parse(text, clock.instant())
                    .orElseThrow(
                        () ->
                            SiglakeException.invalid(
                                "%s is \"%s\", but must be a time such as %s.",
                                name, text, TimeValue.EXAMPLES)))
        .map(time -> Instants.toMicros(time.start()));
  }

  private static Map<String, Object> schema(Map<String, Object> properties, String... required) {
    return Map.of(
        "type",
        "object",
        "properties",
        new TreeMap<>(properties),
        "required",
        List.of(required),
        "additionalProperties",
        false);
  }

  private static Map<String, Object> text(String description) {
    return Map.of("type", "string", "description", description);
  }
}
