package org.siglake.sql;

import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.iceberg.types.Types;
import org.siglake.freshness.TableViews;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.SiglakeException;
import org.siglake.sql.duckdb.Deadline;
import org.siglake.sql.duckdb.DuckDb;
import org.siglake.sql.duckdb.EngineErrors;
import org.siglake.sql.duckdb.Session;
import org.siglake.sql.plan.ColumnTypes;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.Relation;
import org.siglake.sql.plan.ScanPlan;
import org.siglake.sql.plan.TenantTables;
import org.siglake.sql.syntax.CastType;
import org.siglake.sql.syntax.ParsedStatement;
import org.siglake.sql.syntax.SqlErrors;
import org.siglake.sql.syntax.StatementParser;
import org.siglake.tenancy.TenantId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.unit.DataSize;

/** Runs SQL for any tenant: parses it, plans it, and has DuckDB execute the plan. Thread-safe. */
public final class QueryEngine implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(QueryEngine.class);

  /** Calcite and DuckDB both recurse on the tree, and a native overflow would end the process. */
  private static final long STACK_BYTES = DataSize.ofMegabytes(32).toBytes();

  private static final String WARM_UP =
      "SELECT a, count(*) FROM (VALUES ('x')) t(a) WHERE match_terms(a, 'x') GROUP BY a ORDER BY 2";

  private final TableViews views;
  private final SqlSettings settings;
  private final Clock clock;
  private final StatementParser parser;
  private final ExecutorService threads = Executors.newCachedThreadPool(QueryEngine::newThread);
  private final CompletableFuture<DuckDb> database;
  private final CompletableFuture<Void> warmedUp;

  /** Returns at once. DuckDB opens in the background, and the first query waits for it. */
  public QueryEngine(
      TableViews views,
      SqlSettings settings,
      MemoryBudget memory,
      BufferAllocator allocator,
      Clock clock) {
    this.views = views;
    this.settings = settings;
    this.clock = clock;
    this.parser = new StatementParser(settings.maxSqlSize(), settings.maxSqlDepth());
    this.database =
        CompletableFuture.supplyAsync(
            () ->
                new DuckDb(
                    views.dataDirectory(),
                    settings.spillDirectory(),
                    memory.engineBytes(),
                    allocator),
            threads);
    this.warmedUp =
        CompletableFuture.runAsync(this::warmUp, threads)
            .exceptionally(
                failure -> {
                  LOG.error("The SQL engine did not start", failure);
                  return null;
                });
  }

  /**
   * Runs a statement to its end. If it fails, the sink may have been given some rows.
   *
   * @throws SiglakeException if the statement is wrong, or runs out of time or memory
   */
  public QueryOutcome execute(Query query, RowSink sink) {
    try {
      return CompletableFuture.supplyAsync(() -> run(query, sink), threads).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof StackOverflowError) {
        throw SqlErrors.tooComplex();
      }
      if (e.getCause() instanceof OutOfMemoryError error) {
        throw EngineErrors.outOfMemory(error);
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private QueryOutcome run(Query query, RowSink sink) {
    Deadline deadline = new Deadline(settings.timeout());
    ParsedStatement statement = parser.parse(query.sql(), clock.instant());
    TenantTables tables = new TenantTables(views, query.tenant());
    if (statement instanceof ParsedStatement.Select select) {
      try (Session session = database.join().session(deadline)) {
        QueryPlan plan = new QueryPlan(select, tables, session);
        if (query.defaultOrder()) {
          plan.orderNewestFirst();
        }
        return scan(plan, session, sink);
      }
    }
    if (statement instanceof ParsedStatement.Describe describe) {
      describe(tables.require(describe.table()), sink);
    } else {
      sink.columns(List.of("table_name"));
      tables.names().forEach(name -> sink.row(List.of(name)));
    }
    return new QueryOutcome(
        false,
        settings.maxRows(),
        Cost.of(List.of(), List.of()),
        new QueryOutcome.Stats(0, 0, 0, "metadata"));
  }

  private QueryOutcome scan(QueryPlan plan, Session session, RowSink sink) {
    sink.columns(plan.columns());
    Session.Run run = session.run(plan, settings.maxRows(), sink::row);
    long rows = plan.scans().stream().mapToLong(ScanPlan::fileRows).sum() + run.bufferedRowsRead();
    return new QueryOutcome(
        run.truncated(),
        settings.maxRows(),
        Cost.of(plan.scans(), plan.warnings()),
        new QueryOutcome.Stats(rows, run.bytesRead(), run.bytesSpilled(), "scan"));
  }

  private static void describe(Relation table, RowSink sink) {
    sink.columns(List.of("column_name", "data_type", "is_nullable", "tokenizer"));
    for (Types.NestedField column : table.schema().columns()) {
      CastType type = ColumnTypes.of(column);
      sink.row(
          Arrays.asList(
              column.name(),
              type.name().toLowerCase(Locale.ROOT),
              column.isOptional() ? "YES" : "NO",
              type == CastType.TEXT ? table.tokenizer(column.name()).toString() : null));
    }
  }

  /** Loads the classes of the whole path, which would cost the first query a second or two. */
  private void warmUp() {
    ParsedStatement.Select select =
        (ParsedStatement.Select)
            new StatementParser(DataSize.ofKilobytes(1), 10).parse(WARM_UP, clock.instant());
    QueryPlan plan =
        new QueryPlan(
            select, new TenantTables(views, TenantId.DEFAULT), time -> OptionalLong.empty());
    try (Session session = database.join().session(new Deadline(Duration.ofMinutes(1)))) {
      session.run(plan, 1, row -> {});
    }
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "sql", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public void close() {
    threads.shutdown();
    warmedUp.join();
    if (!database.isCompletedExceptionally()) {
      database.join().close();
    }
  }
}
