package org.siglake.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.freshness.TableViews;
import org.siglake.mapping.Access;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TimeRange;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.search.Filter;
import org.siglake.sql.fields.FieldSurvey;
import org.siglake.sql.fields.OutlineSurvey;
import org.siglake.sql.plan.TenantTables;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.SelectBuilder;

/**
 * Answers which fields some rows have, and which values. Each call returns at once, as those of
 * {@link QueryEngine} do. Thread-safe.
 */
@RoleComponent(Roles.QUERY)
public record FieldQueries(QueryEngine engine, TableViews views, BufferAllocator allocator) {

  public CompletableFuture<FieldList> list(FieldScope scope, QueryHandle handle) {
    return engine.threads().start(handle, session -> survey(scope, handle));
  }

  private FieldList survey(FieldScope scope, QueryHandle handle) {
    try (TenantTables tables = new TenantTables(views, scope.access())) {
      Relation relation = tables.require(SelectBuilder.name(scope.index()));
      FieldSurvey survey = new FieldSurvey(relation, scope, allocator, handle::check);
      return engine.threads().scan(survey.maxRows(), survey::run);
    }
  }

  /** All of a caller's tables, of whose attributes nothing is looked up. */
  public CompletableFuture<List<TableOutline>> tables(Access access, QueryHandle handle) {
    return engine
        .threads()
        .start(
            handle,
            session -> {
              try (TenantTables tables = new TenantTables(views, access)) {
                return tables.names().stream()
                    .flatMap(name -> tables.require(SelectBuilder.name(name)).members().stream())
                    .map(table -> new TableOutline(table.id(), table.mapping(), Map.of(), false))
                    .toList();
              }
            });
  }

  /** Of the tables that a name stands for, those that have rows in a range of times. */
  public CompletableFuture<List<TableOutline>> outlines(
      Access access, String index, TimeRange times, QueryHandle handle) {
    return engine
        .threads()
        .start(
            handle,
            session -> {
              try (TenantTables tables = new TenantTables(views, access)) {
                if (index.equals("*")
                    && !access.allows(IndexId.EVENTS)
                    && tables.names().isEmpty()) {
                  return List.<TableOutline>of();
                }
                Relation relation = tables.require(SelectBuilder.name(index));
                relation.waiting().requireNoGap();
                return relation.members().stream()
                    .flatMap(table -> OutlineSurvey.of(table, times, handle::check).stream())
                    .toList();
              }
            });
  }

  /**
   * Counts the values of a field, by any name that a search takes.
   *
   * @param search the rows to count, or empty for all
   */
  public CompletableFuture<ValueList> values(
      FieldScope scope, String field, String search, QueryHandle handle) {
    LogQuery.Values result = new LogQuery.Values(field, scope.prefix());
    LogQuery values =
        new LogQuery(
            scope.index(), scope.times(), Filter.everyRow(), search, result, scope.limit() + 1L);
    Query.Limits limits = Query.Limits.ofRows(scope.limit());
    Query query =
        new Query(scope.access(), values, scope.allowPartial(), limits, Query.Engine.EMBEDDED);
    List<ValueList.ValueCount> counts = new ArrayList<>();
    ResultSink sink =
        row ->
            counts.add(
                new ValueList.ValueCount(
                    String.valueOf(row.get(0)), ((Number) requireNonNull(row.get(1))).longValue()));
    return engine
        .run(query, handle, sink)
        .thenApply(
            outcome ->
                new ValueList(
                    field,
                    counts,
                    outcome.truncated(),
                    outcome.stats().rowsScanned(),
                    outcome.cost().warnings()));
  }
}
