package org.siglake.sql.duckdb;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.duckdb.DuckDBConnection;

/** Keeps connections with their settings made, so that a query is one statement. Thread-safe. */
final class Connections implements AutoCloseable {
  /** The rows that wait to be fetched lie outside DuckDB's memory limit. */
  private static final String SET_UP =
      "SET enable_profiling = 'no_output'; SET tracked_metrics = ['io.*'];"
          + " SET max_streaming_buffer_size = '2MiB'";

  private final DuckDBConnection root;
  private final Interrupter interrupter = new Interrupter();
  private final Deque<DuckDBConnection> idle = new ConcurrentLinkedDeque<>();

  Connections(DuckDBConnection root) {
    this.root = root;
  }

  DuckDBConnection take() throws SQLException {
    DuckDBConnection connection = idle.pollFirst();
    if (connection == null) {
      connection = root.duplicate();
      try (Statement statement = connection.createStatement()) {
        statement.execute(SET_UP);
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    }
    return connection;
  }

  /** Only for a connection that holds nothing of its last query. */
  void giveBack(DuckDBConnection connection) {
    idle.addFirst(connection);
  }

  void interrupt(DuckDBConnection connection) {
    interrupter.interrupt(connection);
  }

  @Override
  public void close() throws SQLException {
    for (DuckDBConnection connection : idle) {
      connection.close();
    }
    root.close();
  }
}
