package org.siglake.sql;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.freshness.StoredTable;
import org.siglake.freshness.TableView;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.sql.delete.ExactReading;
import org.siglake.sql.delete.FilterPlanner;
import org.siglake.sql.delete.NamedValues;
import org.siglake.sql.delete.UnstoredRows;
import org.siglake.sql.execution.EmbeddedEngine;
import org.siglake.sql.execution.LazySession;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;
import org.siglake.storage.Pin;

/**
 * Finds the positions of the rows that a filter matches, file by file. It uses the query engine's
 * DuckDB if the process has one, and else one of its own for as long as there is work. Thread-safe.
 */
public final class RowFinder implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofHours(1);

  private final FilterPlanner planner;
  private final @Nullable QueryThreads shared;
  private final Supplier<EmbeddedEngine> opener;
  private @Nullable QueryThreads own;

  RowFinder(SqlSettings settings, @Nullable QueryThreads shared, Supplier<EmbeddedEngine> opener) {
    this.planner = new FilterPlanner(settings);
    this.shared = shared;
    this.opener = opener;
  }

  /**
   * Throws what a query with this filter would, as far as that shows without reading a row, and
   * refuses what {@link ExactReading} does.
   */
  public void check(StoredTable table, RowFilter filter) {
    planner.checkSize(filter);
    positions(table.withFiles(List.of()), filter);
  }

  /** Whether the filter is accepted, and chooses the very rows that it did in release 0.1. */
  public boolean isSameAsReleased(StoredTable table, RowFilter filter) {
    try {
      check(table, filter);
      return run(session -> planner.rowsInDoubt(table, filter))
          .filter(
              doubt ->
                  candidates(table, doubt).stream()
                      .allMatch(file -> positions(table, file, doubt).isEmpty()))
          .isPresent();
    } catch (SiglakeException e) {
      if (e.code() != ErrorCode.INVALID_INPUT) {
        throw e;
      }
      return false;
    }
  }

  /**
   * The earlier rows of another table whose columns quote one of the {@link NamedValues} of a
   * filter, if it has any.
   */
  public Optional<RowFilter> quoting(StoredTable table, RowFilter filter, List<String> columns) {
    List<String> values = run(table, filter, (plan, session) -> NamedValues.expressions(plan));
    RowFilter.Condition quotes = FilterPlanner.matchingAny(values, columns);
    return values.isEmpty()
        ? Optional.empty()
        : Optional.of(new RowFilter(quotes, filter.now(), null, filter.now()));
  }

  /** Counts file by file, so that the cache of a remote warehouse need hold only one. */
  public long count(TableView view, RowFilter filter) {
    long rows = select(SelectBuilder.countOfRows(), UnstoredRows.bufferOf(view), filter).get(0);
    StoredTable stored = new StoredTable(view.table(), view.files(), view.storage());
    for (DataFile file : candidates(stored, filter)) {
      rows += positions(stored, file, filter).getLongCardinality();
    }
    return rows;
  }

  /** Of the fields that the filter names and no row has. Excluding by one spares nothing. */
  public List<String> warnings(TableView view, RowFilter filter) {
    return run(session -> planner.plan(one(), view, filter, session).warningsIfEmpty());
  }

  /** The numbers, from 0, of the documents that would match as rows of the table. */
  public List<Long> amongDocuments(
      StoredTable table, FramePayload documents, RowFilter filter, BufferAllocator allocator) {
    return select(
        SelectBuilder.name(UnstoredRows.NUMBER),
        UnstoredRows.ofDocuments(table, documents, allocator),
        filter);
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
      return run(oneFile, filter, (plan, session) -> session.get().positions(plan));
    }
  }

  private List<Long> select(SqlNode number, UnstoredRows rows, RowFilter filter) {
    return run(
        session -> {
          List<Long> numbers = new ArrayList<>();
          session
              .get()
              .run(
                  planner.plan(number, rows, filter, session),
                  Long.MAX_VALUE,
                  row -> numbers.add(((Number) requireNonNull(row.get(0))).longValue()));
          return numbers;
        });
  }

  private <T> T run(
      StoredTable table, RowFilter filter, BiFunction<QueryPlan, LazySession, T> use) {
    return run(session -> use.apply(planner.plan(one(), table, filter, session), session));
  }

  private <T> T run(Function<LazySession, T> work) {
    try {
      return threads().start(new QueryHandle(TIMEOUT), work).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof SiglakeException failure) {
        throw failure;
      }
      throw e;
    }
  }

  private static SqlNode one() {
    return Trees.number(1, SqlParserPos.ZERO);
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
