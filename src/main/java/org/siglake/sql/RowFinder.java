package org.siglake.sql;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.freshness.StoredTable;
import org.siglake.platform.SiglakeException;
import org.siglake.sql.duckdb.DuckDb;
import org.siglake.sql.duckdb.Session;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.TenantTables;
import org.siglake.sql.syntax.ParsedStatement;
import org.siglake.sql.syntax.RowPredicate;
import org.siglake.sql.syntax.StatementParser;
import org.siglake.sql.syntax.Trees;
import org.siglake.storage.Pin;

/**
 * Finds the positions of the rows that a filter matches, file by file. It uses the query engine's
 * DuckDB if the process has one, and else one of its own for as long as there is work. Thread-safe.
 */
public final class RowFinder implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofHours(1);

  private final StatementParser parser;
  private final @Nullable QueryThreads shared;
  private final Supplier<DuckDb> opener;
  private @Nullable QueryThreads own;

  RowFinder(SqlSettings settings, @Nullable QueryThreads shared, Supplier<DuckDb> opener) {
    this.parser = new StatementParser(settings.maxSqlSize(), settings.maxSqlDepth());
    this.shared = shared;
    this.opener = opener;
  }

  /** Throws what a query with this filter would, as far as that shows without reading a row. */
  public void check(StoredTable table, RowFilter filter) {
    positions(table.withFiles(List.of()), filter);
  }

  /** The files whose bounds allow a match. */
  public List<DataFile> candidates(StoredTable table, RowFilter filter) {
    return run(table, filter, (plan, session) -> plan.scans().get(0).files());
  }

  public RoaringBitmap positions(StoredTable table, DataFile file, RowFilter filter) {
    return positions(table.withFiles(List.of(file)), filter);
  }

  /** Gives back the memory of an engine of its own. The next search starts another. */
  @Override
  public synchronized void close() {
    if (own != null) {
      own.close();
      own = null;
    }
  }

  private RoaringBitmap positions(StoredTable oneFile, RowFilter filter) {
    try (Pin unused = oneFile.alone().pin(oneFile.files(), new QueryHandle(TIMEOUT)::check)) {
      return run(oneFile, filter, (plan, session) -> session.positions(plan));
    }
  }

  private <T> T run(StoredTable table, RowFilter filter, BiFunction<QueryPlan, Session, T> use) {
    RowPredicate.requireEnclosed(filter.predicate());
    try {
      return threads()
          .start(
              new QueryHandle(TIMEOUT), session -> use.apply(plan(table, filter, session), session))
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof SiglakeException failure) {
        throw failure.linesUp(1);
      }
      throw e;
    }
  }

  /** The predicate starts on the second line, so that its columns stay true. */
  private QueryPlan plan(StoredTable table, RowFilter filter, Session session) {
    StringBuilder sql =
        new StringBuilder(
            "SELECT 1 FROM \"" + table.id() + "\" WHERE (\n" + filter.predicate() + "\n)");
    String bound = " AND \"" + table.mapping().timestampField() + "\" %s CAST('%s' AS timestamp)";
    if (filter.start() != null) {
      sql.append(bound.formatted(">=", ceilingMicros(filter.start())));
    }
    if (filter.end() != null) {
      sql.append(bound.formatted("<", ceilingMicros(filter.end())));
    }
    ParsedStatement.Select select =
        (ParsedStatement.Select) parser.parse(sql.toString(), filter.now());
    Trees.children(select.tree()).forEach(RowPredicate::requireRepeatable);
    return new QueryPlan(select, new TenantTables(table.alone(), table.tenant()), session);
  }

  private static Instant ceilingMicros(Instant time) {
    return time.plusNanos(999).truncatedTo(ChronoUnit.MICROS);
  }

  private synchronized QueryThreads threads() {
    if (shared != null) {
      return shared;
    }
    if (own == null) {
      own = new QueryThreads(opener);
    }
    return own;
  }
}
