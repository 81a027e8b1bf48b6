package org.siglake.sql;

import java.util.concurrent.CompletableFuture;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.errors.SiglakeException;
import org.siglake.freshness.TableViews;
import org.siglake.platform.Roles;
import org.siglake.sql.fields.FieldSurvey;
import org.siglake.sql.fields.TopValues;
import org.siglake.sql.plan.Relation;
import org.siglake.sql.plan.TenantTables;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * Answers which fields some rows have, and which values. Each call returns at once, as those of
 * {@link QueryEngine} do. Thread-safe.
 */
@Component
@Profile(Roles.QUERY)
public final class FieldQueries {
  private final QueryEngine engine;
  private final TableViews views;
  private final BufferAllocator allocator;

  FieldQueries(QueryEngine engine, TableViews views, BufferAllocator allocator) {
    this.engine = engine;
    this.views = views;
    this.allocator = allocator;
  }

  public CompletableFuture<FieldList> list(FieldScope scope, QueryHandle handle) {
    return engine
        .threads()
        .start(
            handle,
            session -> {
              try (TenantTables tables = new TenantTables(views, scope.tenant())) {
                FieldSurvey survey =
                    new FieldSurvey(open(tables, scope), scope, allocator, handle::check);
                return survey.maxRows() < QueryEngine.LARGE_SCAN_ROWS
                    ? survey.run()
                    : engine.threads().patiently(survey::run);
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
    return engine
        .threads()
        .start(
            handle,
            session -> {
              try (TenantTables tables = new TenantTables(views, scope.tenant())) {
                TopValues top = new TopValues(scope, field, search);
                Query query = top.query(open(tables, scope), handle::check);
                return top.answer(engine.runOn(tables, query, session, handle, top));
              } catch (SiglakeException e) {
                throw e.withoutPlace();
              }
            });
  }

  private static Relation open(TenantTables tables, FieldScope scope) {
    return tables.require(new SqlIdentifier(scope.index(), SqlParserPos.ZERO));
  }
}
