package org.siglake.sql.duckdb;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.calcite.sql.SqlNode;
import org.duckdb.DuckDBConnection;
import org.duckdb.ProfilerPrintFormat;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.dialect.ExpressionWriter;
import org.siglake.sql.dialect.SqlBuffer;
import org.siglake.sql.duckdb.function.DuckDbDialect;
import org.siglake.sql.duckdb.memory.AnswerColumns;
import org.siglake.sql.duckdb.memory.MemoryFunctions;
import org.siglake.sql.duckdb.memory.ParkedTexts;
import org.siglake.sql.execution.EmbeddedEngine;
import org.siglake.sql.execution.EmbeddedEngine.Run;
import org.siglake.sql.optimizer.TopNProbe;
import org.siglake.sql.plan.NamedColumns;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Trees;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One query's use of DuckDB. For one thread, but any may {@link #interrupt} it. */
final class DuckDbSession implements EmbeddedEngine.Session {
  /** All that the driver says of a streamed query that fails before it hands over a row. */
  private static final String HIDDEN_FAILURE = "Invalid Input Error: Invalid result set";

  private static final String INTO_ANSWER = "CREATE TEMP TABLE answer AS ";

  /** How a statement is written. Each needs less memory than the one before, and more time. */
  private enum Attempt {
    USUAL(AnswerColumns.USUAL_SORTED_BYTES, ScanWriter.Union.STREAMED),
    FRUGAL(AnswerColumns.LEAST_BYTES, ScanWriter.Union.STREAMED),
    GATHERED(AnswerColumns.LEAST_BYTES, ScanWriter.Union.GATHERED);

    final int sortedBytes;
    final ScanWriter.Union union;

    Attempt(int sortedBytes, ScanWriter.Union union) {
      this.sortedBytes = sortedBytes;
      this.union = union;
    }
  }

  private final Connections connections;
  private final DuckDBConnection connection;
  private final RowFunction rowFunction;
  private final RowReads reads;
  private final MemoryFunctions memory;
  private final ParkedTexts parked;
  private final Path dataDirectory;
  private final Runnable checkpoint;

  /** False while the connection may hold a table, a setting, or a query that has not ended. */
  private boolean clean = true;

  private boolean interrupted;
  private boolean closed;

  DuckDbSession(
      Connections connections,
      RowFunction rowFunction,
      MemoryFunctions memory,
      BufferAllocator allocator,
      Path dataDirectory,
      Runnable checkpoint)
      throws SQLException {
    this.connections = connections;
    this.connection = connections.take();
    this.rowFunction = rowFunction;
    this.reads = new RowReads(allocator);
    this.memory = memory;
    this.parked = memory.newParkedTexts();
    this.dataDirectory = dataDirectory;
    this.checkpoint = checkpoint;
  }

  @Override
  public OptionalLong micros(SqlNode constant) {
    SqlBuffer sql = new SqlBuffer().append("SELECT epoch_us(");
    Consumer<SqlNode> noSubqueries =
        query -> {
          throw new IllegalArgumentException("A constant has no subquery");
        };
    new ExpressionWriter(sql, new DuckDbDialect(constant, null), noSubqueries)
        .write(Trees.cast(constant, CastType.TIMESTAMP));
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql.append(")").toString())) {
      return result.next() && result.getObject(1) instanceof Long micros
          ? OptionalLong.of(micros)
          : OptionalLong.empty();
    } catch (SQLException notATime) {
      // The query itself will fail the same way, and say where.
      return OptionalLong.empty();
    }
  }

  @Override
  public Run run(QueryPlan plan, long maxRows, Consumer<List<@Nullable Object>> rows) {
    PageChecks.verify(plan, checkpoint);
    clean = false;
    SqlBuffer sql = write("", plan, maxRows, Attempt.USUAL);
    try (Statement statement = connection.createStatement()) {
      boolean recursive = Trees.contains(plan.tree(), Trees::isRecursive);
      if (recursive) {
        // Without them, about one in 200 recursions that are interrupted never ends.
        statement.execute("SET SESSION enable_caching_operators = true");
      }
      Optional<ResultSet> result = stream(statement, sql);
      if (result.isEmpty()) {
        Run run = store(plan, maxRows);
        try (Statement select = connection.createStatement()) {
          read(select.executeQuery("SELECT * FROM answer"), rows);
        }
        return run;
      }
      read(result.get(), rows);
      clean = !recursive;
      return profile();
    } catch (SQLException e) {
      throw translate(e, sql, plan);
    }
  }

  @Override
  public boolean succeeds(TopNProbe probe, QueryPlan plan) {
    PageChecks.verify(probe.scan(), probe.filter(), checkpoint);
    SqlBuffer sql = writer(plan, Attempt.USUAL).probe(probe);
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql.toString())) {
      return result.next() && result.getBoolean(1);
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  public String explain(QueryPlan plan) {
    clean = false;
    SqlBuffer sql = write("EXPLAIN (FORMAT json) ", plan, Long.MAX_VALUE, Attempt.USUAL);
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql.toString())) {
      result.next();
      return OperatorTree.describe(result.getString(2));
    } catch (SQLException e) {
      throw translate(e, sql, plan);
    }
  }

  @Override
  public RoaringBitmap positions(QueryPlan plan) {
    PageChecks.verify(plan, checkpoint);
    clean = false;
    SqlBuffer sql = writer(plan, Attempt.USUAL).positions(INTO_ANSWER);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql.toString());
      RoaringBitmap positions = new RoaringBitmap();
      ResultSet result = statement.executeQuery("SELECT * FROM answer");
      while (result.next()) {
        positions.add(Math.toIntExact(result.getLong(1)));
      }
      checkpoint.run();
      return positions;
    } catch (SQLException e) {
      throw translate(e, sql, plan);
    }
  }

  @Override
  public synchronized void interrupt() {
    if (!closed) {
      interrupted = true;
      connections.interrupt(connection);
    }
  }

  /** Returns nothing if the query failed and the driver hides why. */
  private Optional<ResultSet> stream(Statement statement, SqlBuffer sql) throws SQLException {
    try {
      return Optional.of(statement.executeQuery(sql.toString()));
    } catch (SQLException e) {
      if (HIDDEN_FAILURE.equals(e.getMessage()) && reads.failure().isEmpty()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Runs a plan into the table {@code answer}, which is the way to learn why it fails. */
  private Run store(QueryPlan plan, long maxRows) {
    try {
      return store(plan, maxRows, Attempt.FRUGAL);
    } catch (SiglakeException e) {
      if (e.code() != ErrorCode.OUT_OF_MEMORY || !plan.readsAUnion()) {
        throw e;
      }
      return store(plan, maxRows, Attempt.GATHERED);
    }
  }

  private Run store(QueryPlan plan, long maxRows, Attempt attempt) {
    SqlBuffer sql = write(INTO_ANSWER, plan, maxRows, attempt);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql.toString());
      return profile();
    } catch (SQLException e) {
      throw translate(e, sql, plan);
    }
  }

  private SqlBuffer write(String prefix, QueryPlan plan, long maxRows, Attempt attempt) {
    checkpoint.run();
    parked.clear();
    return writer(plan, attempt).query(prefix, maxRows);
  }

  private StatementWriter writer(QueryPlan plan, Attempt attempt) {
    memory.requireRoom(plan.tree());
    ScanWriter scans =
        new ScanWriter(
            source -> rowFunction.offer(source, reads), attempt.union, NamedColumns.in(plan));
    return new StatementWriter(plan, scans, AnswerColumns.of(plan, parked, attempt.sortedBytes));
  }

  private void read(ResultSet result, Consumer<List<@Nullable Object>> rows) throws SQLException {
    int width = result.getMetaData().getColumnCount();
    while (result.next()) {
      checkpoint.run();
      List<@Nullable Object> row = new ArrayList<>(width);
      for (int column = 1; column <= width; column++) {
        row.add(ResultValues.read(result, column));
      }
      parked.redeem(row);
      rows.accept(row);
    }
    // An end that an interrupt has brought about must not pass for that of the result.
    checkpoint.run();
  }

  private Run profile() throws SQLException {
    JsonNode io =
        JsonMapper.shared()
            .readTree(connection.getProfilingInformation(ProfilerPrintFormat.JSON))
            .path("io");
    return new Run(
        reads.bufferedRowsRead(),
        io.path("total_bytes_read").asLong(0) + reads.bytesRead(),
        io.path("total_bytes_written").asLong(0));
  }

  private SiglakeException translate(SQLException e, SqlBuffer sql, QueryPlan plan) {
    checkpoint.run();
    reads.failure().ifPresent(DuckDbSession::rethrow);
    return EngineErrors.translate(e, sql, plan.text(), dataDirectory)
        .or(() -> FileFaults.find(e, plan, checkpoint))
        .orElseThrow(() -> new IllegalStateException("DuckDB failed", e));
  }

  private static void rethrow(Throwable failure) {
    if (failure instanceof OutOfMemoryException || failure instanceof OutOfMemoryError) {
      throw EmbeddedEngine.outOfMemory(failure);
    }
    throw failure instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException("Cannot read the buffered rows", failure);
  }

  @Override
  public void close() {
    boolean reusable = refuseInterrupts() && clean;
    rowFunction.withdraw(reads);
    // The connection first: once it is idle or closed, none of DuckDB's threads is reading.
    try (reads;
        parked) {
      if (reusable) {
        connections.giveBack(connection);
      } else {
        connection.close();
      }
    } catch (SQLException | IOException e) {
      throw new IllegalStateException("Cannot end the query", e);
    }
  }

  /** Returns whether there has been none. */
  private synchronized boolean refuseInterrupts() {
    closed = true;
    return !interrupted;
  }
}
