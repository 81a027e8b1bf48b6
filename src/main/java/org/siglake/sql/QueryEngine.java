package org.siglake.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.freshness.TableViews;
import org.siglake.mapping.Access;
import org.siglake.mapping.TimeRange;
import org.siglake.model.Instants;
import org.siglake.sql.execution.EmbeddedEngine;
import org.siglake.sql.execution.EmbeddedScan;
import org.siglake.sql.execution.Execution;
import org.siglake.sql.execution.LazySession;
import org.siglake.sql.execution.MetadataAnswer;
import org.siglake.sql.execution.TrinoScan;
import org.siglake.sql.logquery.LogQueryTranslator;
import org.siglake.sql.optimizer.ScanOptimizer;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.TenantTables;
import org.siglake.sql.plan.TimeWindow;
import org.siglake.sql.plan.search.StatementFields;
import org.siglake.sql.syntax.ParsedStatement;
import org.siglake.sql.syntax.StatementParser;
import org.siglake.sql.trino.TrinoClient;
import org.siglake.tenancy.TenantId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.unit.DataSize;

/**
 * Runs a statement for any tenant: reads it, plans it, and chooses how to answer it. Thread-safe.
 *
 * <p>Each call returns at once. Its future fails with a {@link SiglakeException} if the statement
 * is wrong, is stopped, or runs out of memory.
 */
public final class QueryEngine implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QueryEngine.class);

  private static final Duration COMMIT_POLL = Duration.ofMillis(100);
  private static final String WARM_UP =
      "SELECT a, count(*) FROM (VALUES ('x')) t(a) WHERE match_terms(a, 'x') GROUP BY a ORDER BY 2";

  private final TableViews views;
  private final BufferAllocator allocator;
  private final Clock clock;
  private final StatementParser parser;
  private final Optional<TrinoClient> trino;
  private final QueryThreads threads;
  private final CompletableFuture<?> warmedUp;

  private record Planned(Execution execution, Supplier<List<String>> warningsIfEmpty) {}

  public QueryEngine(
      TableViews views,
      SqlSettings settings,
      Supplier<EmbeddedEngine> opener,
      BufferAllocator allocator,
      Clock clock) {
    this.allocator = allocator;
    this.views = views;
    this.clock = clock;
    this.parser = new StatementParser(settings.maxSqlSize(), settings.maxSqlDepth());
    this.trino =
        Optional.ofNullable(Strings.emptyToNull(settings.trinoUrl()))
            .map(
                url ->
                    new TrinoClient(
                        url,
                        settings.trinoCatalog(),
                        settings.trinoUser(),
                        settings.trinoPassword()));
    this.threads = new QueryThreads(opener);
    this.warmedUp =
        threads
            .start(new QueryHandle(Duration.ofMinutes(10)), this::warmUp)
            .exceptionally(
                failure -> {
                  LOG.error("The SQL engine did not start", failure);
                  return null;
                });
  }

  /** Runs a statement to its end. If it fails, the sink may have been given some rows. */
  public CompletableFuture<QueryOutcome> run(Query query, QueryHandle handle, ResultSink sink) {
    return threads.start(
        handle,
        session -> {
          if (query.engine() == Query.Engine.TRINO && !query.allowPartial()) {
            awaitCommits(query, session, handle);
          }
          return execute(
              query, session, handle, planned -> deliver(planned, query.limits(), sink, handle));
        });
  }

  public CompletableFuture<Cost> estimate(Query query, QueryHandle handle) {
    return threads.start(
        handle, session -> execute(query, session, handle, planned -> planned.execution().cost()));
  }

  public CompletableFuture<Explanation> explain(Query query, QueryHandle handle) {
    return threads.start(
        handle,
        session -> execute(query, session, handle, planned -> planned.execution().explain()));
  }

  /** Refuses text that is no statement, whatever tables there are. */
  public CompletableFuture<?> checkSyntax(String sql, QueryHandle handle) {
    return threads.start(handle, session -> parser.parse(sql, List.of(), clock.instant()));
  }

  /** Reads a condition on one row, for a {@link Query.Compiled}. */
  public CompletableFuture<SqlNode> condition(String text, QueryHandle handle) {
    return threads.start(
        handle,
        session ->
            requireNonNull(
                ((SqlSelect) parser.parseCondition(text, clock.instant()).tree()).getWhere()));
  }

  QueryThreads threads() {
    return threads;
  }

  private <T> T execute(
      Query query, LazySession session, QueryHandle handle, Function<Planned, T> use) {
    try (TenantTables tables = new TenantTables(views, query.access())) {
      Planned planned = plan(query, tables, session, handle);
      Cost cost = planned.execution().cost();
      handle.planned(cost);
      return threads.scan(cost.estimatedRowsProcessed(), () -> use.apply(planned));
    }
  }

  /** Trino reads no WAL, so it starts once the rows that were acknowledged by now are committed. */
  private void awaitCommits(Query query, LazySession session, QueryHandle handle) {
    try (TenantTables tables = new TenantTables(views, query.access())) {
      if (plan(query, tables, session, handle).execution() instanceof TrinoScan scan) {
        while (!scan.plan().scans().stream().allMatch(table -> table.view().isBufferCommitted())) {
          handle.check();
          LockSupport.parkNanos(COMMIT_POLL.toNanos());
        }
      }
    }
  }

  private Planned plan(Query query, TenantTables tables, LazySession session, QueryHandle handle) {
    ParsedStatement statement = read(query.statement(), tables, handle);
    if (statement instanceof ParsedStatement.Describe describe) {
      return new Planned(MetadataAnswer.describe(tables.require(describe.table())), List::of);
    }
    if (!(statement instanceof ParsedStatement.Select select)) {
      return new Planned(MetadataAnswer.showTables(tables), List::of);
    }
    QueryPlan plan = new QueryPlan(select, tables, session, new StatementFields(handle::check));
    handle.reads(plan.scans());
    if (!query.allowPartial()) {
      plan.completeness().requireNoGap();
    }
    if (query.statement() instanceof Query.Sql sql && sql.defaultOrder()) {
      plan.orderNewestFirst();
    }
    return new Planned(execution(query, plan, session, handle), plan::warningsIfEmpty);
  }

  private ParsedStatement read(Query.Statement statement, TenantTables tables, QueryHandle handle) {
    if (statement instanceof Query.Sql sql) {
      long last = sql.times().maxMicros();
      Instant now = last == Long.MAX_VALUE ? clock.instant() : Instants.ofMicros(last + 1);
      ParsedStatement parsed = parser.parse(sql.text(), sql.parameters(), now);
      if (parsed instanceof ParsedStatement.Select select && !sql.times().equals(TimeRange.ALL)) {
        new TimeWindow(sql.times(), tables).applyTo(select.tree());
      }
      return parsed;
    }
    SqlSelect tree;
    if (statement instanceof Query.Narrowed narrowed) {
      tree =
          LogQueryTranslator.translate(
              narrowed.query(), List.of(narrowed.condition()), tables, handle::check);
    } else if (statement instanceof LogQuery query) {
      tree = LogQueryTranslator.translate(query, List.of(), tables, handle::check);
    } else {
      tree = ((Query.Compiled) statement).tree();
    }
    return new ParsedStatement.Select(tree, clock.instant());
  }

  /** The one place that chooses how a SELECT is answered. */
  private Execution execution(
      Query query, QueryPlan plan, LazySession session, QueryHandle handle) {
    if (query.engine() == Query.Engine.TRINO) {
      return TrinoScan.of(
          plan, trino.orElseThrow(QueryEngine::noTrino), handle, query.allowPartial());
    }
    plan.breakTies();
    long wanted = LongMath.saturatedAdd(query.limits().maxRowsReturned(), 1);
    ScanOptimizer optimizer = new ScanOptimizer(plan, wanted, handle::check);
    return optimizer
        .knownRows()
        .<Execution>map(rows -> MetadataAnswer.counted(plan, rows))
        .orElseGet(
            () ->
                new EmbeddedScan(
                    plan, optimizer, session, views, allocator, threads::help, handle));
  }

  private static SiglakeException noTrino() {
    return SiglakeException.invalid(
        "This server has no Trino. Start it with --trino-url, or leave out \"engine\".");
  }

  private static QueryOutcome deliver(
      Planned planned, Query.Limits limits, ResultSink sink, QueryHandle handle) {
    Execution execution = planned.execution();
    Cost cost = execution.cost();
    limits.check(cost);
    sink.columns(execution.columns());
    long maxRows = limits.maxRowsReturned();
    AtomicLong seen = new AtomicLong();
    AtomicBoolean empty = new AtomicBoolean(true);
    // One row more than may be returned shows whether the result is cut.
    QueryOutcome.Stats stats =
        execution.run(
            LongMath.saturatedAdd(maxRows, 1),
            row -> {
              empty.setPlain(seen.get() == 0 && row.stream().allMatch(QueryEngine::isNothing));
              if (seen.incrementAndGet() <= maxRows) {
                sink.row(row);
              }
            });
    if (empty.get()) {
      cost = cost.withWarnings(planned.warningsIfEmpty().get());
      handle.planned(cost);
    }
    return new QueryOutcome(Math.min(seen.get(), maxRows), seen.get() > maxRows, cost, stats);
  }

  /** What an aggregate gives for no rows. */
  private static boolean isNothing(@Nullable Object value) {
    return value == null || (value instanceof Number number && number.doubleValue() == 0);
  }

  /** Loads the classes of the whole path, which would cost the first query a second or two. */
  private EmbeddedEngine.Run warmUp(LazySession session) {
    ParsedStatement.Select select =
        (ParsedStatement.Select)
            new StatementParser(DataSize.ofKilobytes(1), 10)
                .parse(WARM_UP, List.of(), clock.instant());
    QueryPlan plan =
        new QueryPlan(
            select,
            new TenantTables(views, Access.toAll(TenantId.DEFAULT)),
            session,
            new StatementFields(() -> {}));
    return session.get().run(plan, 1, row -> {});
  }

  @Override
  public void close() {
    warmedUp.join();
    threads.close();
  }
}
