package org.siglake.sql.duckdb;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.calcite.sql.SqlNode;
import org.duckdb.DuckDBConnection;
import org.duckdb.ProfilerPrintFormat;
import org.jspecify.annotations.Nullable;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.TimeConstants;
import org.siglake.sql.syntax.CastType;
import org.siglake.sql.syntax.Trees;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One query's connection to DuckDB. For use by one thread. */
public final class Session implements TimeConstants, AutoCloseable {
  /**
   * What running a query took.
   *
   * @param truncated whether there were more rows than were wanted
   */
  public record Run(boolean truncated, long bufferedRowsRead, long bytesRead, long bytesSpilled) {}

  private final DuckDBConnection connection;
  private final BufferFunction buffers;
  private final BufferReads reads;
  private final Path dataDirectory;
  private final Deadline deadline;

  Session(
      DuckDBConnection connection,
      BufferFunction buffers,
      BufferReads reads,
      Path dataDirectory,
      Deadline deadline) {
    this.connection = connection;
    this.buffers = buffers;
    this.reads = reads;
    this.dataDirectory = dataDirectory;
    this.deadline = deadline;
  }

  @Override
  public OptionalLong micros(SqlNode constant) {
    SqlBuffer sql = new SqlBuffer().append("SELECT epoch_us(");
    Consumer<SqlNode> noSubqueries =
        query -> {
          throw new IllegalArgumentException("A constant has no subquery");
        };
    new ExpressionWriter(sql, noSubqueries).write(Trees.cast(constant, CastType.TIMESTAMP));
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

  /** Runs a plan, and hands over each of its first rows in the values of JSON. */
  public Run run(QueryPlan plan, int maxRows, Consumer<List<@Nullable Object>> rows) {
    JsonNode io = compute(plan, maxRows + 1L).path("io");
    try (Statement statement = connection.createStatement()) {
      return new Run(
          read(statement.executeQuery("SELECT * FROM answer"), maxRows, rows),
          reads.rowsRead(),
          io.path("total_bytes_read").asLong(0),
          io.path("total_bytes_written").asLong(0));
    } catch (SQLException e) {
      throw explain(e, new SqlBuffer(), plan);
    }
  }

  private JsonNode compute(QueryPlan plan, long maxRows) {
    try {
      return compute(plan, maxRows, ScanWriter.Union.STREAMED);
    } catch (SiglakeException e) {
      if (e.code() != ErrorCode.UNAVAILABLE || !plan.readsAUnion()) {
        throw e;
      }
      return compute(plan, maxRows, ScanWriter.Union.GATHERED);
    }
  }

  /**
   * Puts the result into the table {@code answer}, and returns DuckDB's profile.
   *
   * <p>The driver hides why a streamed query failed, and holds an unstreamed result outside the
   * memory limit. A table counts against the limit, can spill, and goes with the connection.
   */
  private JsonNode compute(QueryPlan plan, long maxRows, ScanWriter.Union union) {
    SqlBuffer sql = new SqlBuffer().append("CREATE TEMP TABLE answer AS ");
    ScanWriter scans = new ScanWriter(scan -> buffers.offer(scan, reads), union);
    new QueryWriter(sql, plan, scans).write(maxRows);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET SESSION max_execution_time = " + deadline.remaining().toMillis());
      statement.execute("SET enable_profiling = 'no_output'; SET tracked_metrics = ['io.*']");
      statement.execute(sql.toString());
      return profile();
    } catch (SQLException e) {
      throw explain(e, sql, plan);
    }
  }

  private SiglakeException explain(SQLException e, SqlBuffer sql, QueryPlan plan) {
    reads.failure().ifPresent(Session::rethrow);
    return EngineErrors.translate(e, sql, plan.text(), dataDirectory, deadline)
        .orElseThrow(() -> new IllegalStateException("DuckDB failed", e));
  }

  private JsonNode profile() throws SQLException {
    return JsonMapper.shared()
        .readTree(connection.getProfilingInformation(ProfilerPrintFormat.JSON));
  }

  /** Returns whether there are more rows than were wanted. */
  private static boolean read(ResultSet result, int maxRows, Consumer<List<@Nullable Object>> rows)
      throws SQLException {
    int width = result.getMetaData().getColumnCount();
    for (int count = 0; result.next(); count++) {
      if (count == maxRows) {
        return true;
      }
      List<@Nullable Object> row = new ArrayList<>(width);
      for (int column = 1; column <= width; column++) {
        row.add(ResultValues.read(result, column));
      }
      rows.accept(row);
    }
    return false;
  }

  private static void rethrow(Throwable failure) {
    if (failure instanceof OutOfMemoryException || failure instanceof OutOfMemoryError) {
      throw EngineErrors.outOfMemory(failure);
    }
    throw failure instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException("Cannot read the buffered rows", failure);
  }

  @Override
  public void close() {
    buffers.withdraw(reads);
    // The connection first: once it is closed, none of DuckDB's threads is reading.
    try (reads) {
      connection.close();
    } catch (SQLException | IOException e) {
      throw new IllegalStateException("Cannot end the query", e);
    }
  }
}
