package org.siglake.sql.fields;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.TimeRange;
import org.siglake.model.Instants;
import org.siglake.sql.FieldScope;
import org.siglake.sql.Query;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink;
import org.siglake.sql.ValueList;
import org.siglake.sql.plan.Relation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * Writes the statement that counts a field's values, and takes its rows. What the caller typed goes
 * in as parameters. Not thread-safe.
 */
public final class TopValues implements ResultSink {
  /** No column can have the name of the count. */
  private static final String GROUPS = "SELECT %s AS %s, count(*) AS \"$n\" FROM %s GROUP BY 1";

  /** An element counts once for its rows, however often their list repeats it. */
  private static final String ELEMENTS =
      "SELECT DISTINCT list, v, \"$n\" AS n FROM (%s) lists, unnest(list) AS elements(v)";

  private final FieldScope scope;
  private final String field;
  private final String search;
  private final List<JsonNode> parameters = new ArrayList<>();
  private final List<ValueList.ValueCount> values = new ArrayList<>();

  /** An empty search takes every row. */
  public TopValues(FieldScope scope, String field, String search) {
    this.scope = scope;
    this.field = field;
    this.search = search;
  }

  public Query query(Relation relation, Runnable checkpoint) {
    List<String> onRows = new ArrayList<>(List.of(timeCondition(relation)));
    if (!search.isBlank()) {
      onRows.add("search(%s)".formatted(bind(search)));
    }
    String rows = "%s WHERE %s".formatted(quoted(scope.index()), String.join(" AND ", onRows));
    CountedSource source = new CountedSource(relation, field, scope.times(), checkpoint);
    String sql =
        "SELECT v, CAST(sum(n) AS bigint) FROM (%s) counted WHERE %s GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT %d"
            .formatted(counts(source, rows), valueCondition(), scope.limit() + 1);
    return new Query(
        scope.tenant(),
        sql,
        parameters,
        false,
        scope.allowPartial(),
        new Query.Limits(scope.limit(), Query.Limits.NONE, Query.Limits.NONE),
        Query.Engine.EMBEDDED);
  }

  /** A query of values, as v, and of numbers of rows that have them, as n. */
  private String counts(CountedSource source, String rows) {
    Optional<String> column = source.column();
    if (column.isPresent()) {
      String groups = GROUPS.formatted(quoted(column.get()), quoted(column.get()), rows);
      return ELEMENTS.formatted(
          "SELECT field_values(%s) AS list, sum(\"$n\") AS \"$n\" FROM (%s) stored GROUP BY 1"
              .formatted(bind(column.get()), groups));
    }
    return source.isPlainAttribute()
        ? "SELECT field(%s) AS v, count(*) AS n FROM %s GROUP BY 1".formatted(bind(field), rows)
        : ELEMENTS.formatted(
            GROUPS.formatted("field_values(%s)".formatted(bind(field)), "list", rows));
  }

  private String valueCondition() {
    return scope.prefix().isEmpty()
        ? "v IS NOT NULL"
        : "starts_with(v, %s)".formatted(bind(scope.prefix()));
  }

  /** The tables of a pattern may keep their times under different names. */
  private String timeCondition(Relation relation) {
    if (scope.times().equals(TimeRange.ALL)) {
      return "true";
    }
    if (relation.timeColumn().isPresent()) {
      return inRange(relation.timeColumn().get());
    }
    return relation.members().stream()
        .map(
            table ->
                "(%s = '%s' AND %s)"
                    .formatted(
                        Relation.INDEX_COLUMN,
                        table.id(),
                        inRange(table.mapping().timestampField())))
        .collect(Collectors.joining(" OR ", "(", ")"));
  }

  private String inRange(String column) {
    List<String> bounds = new ArrayList<>();
    if (scope.times().minMicros() != Long.MIN_VALUE) {
      bounds.add(compare(column, ">=", scope.times().minMicros()));
    }
    if (scope.times().maxMicros() != Long.MAX_VALUE) {
      bounds.add(compare(column, "<", scope.times().maxMicros() + 1));
    }
    return String.join(" AND ", bounds);
  }

  private static String compare(String column, String operator, long micros) {
    return "%s %s TIMESTAMP '%s'".formatted(quoted(column), operator, Instants.ofMicros(micros));
  }

  private String bind(String text) {
    parameters.add(StringNode.valueOf(text));
    return "$" + parameters.size();
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  @Override
  public void columns(List<String> names) {}

  @Override
  public void row(List<@Nullable Object> row) {
    long count = ((Number) requireNonNull(row.get(1))).longValue();
    values.add(new ValueList.ValueCount(String.valueOf(row.get(0)), count));
  }

  public ValueList answer(QueryOutcome outcome) {
    return new ValueList(
        field,
        values,
        outcome.truncated(),
        outcome.stats().rowsScanned(),
        outcome.cost().warnings());
  }
}
