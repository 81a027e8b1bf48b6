package org.siglake.storage.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.springframework.stereotype.Component;

/**
 * Runs SQL on the catalog database, each statement once. Numbers are bound as numbers, and anything
 * else as its text. Thread-safe.
 */
@Component
public record Statements(DataSource database) {

  /** Work on one connection. The pool rolls back a transaction that it leaves open. */
  public interface Work<T> {
    T with(Connection connection) throws SQLException;
  }

  /** Reads the row that a result is at. */
  public interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Runs a {@code CREATE … IF NOT EXISTS}. */
  public void create(String definition) {
    try {
      update(definition);
    } catch (SiglakeException e) {
      // In Postgres, of two processes that create one table at once the later fails.
      update(definition);
    }
  }

  /** Returns the number of rows changed. */
  public int update(String sql, Object... values) {
    return run(connection -> update(connection, sql, values));
  }

  public static int update(Connection connection, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return bind(statement, values).executeUpdate();
    }
  }

  public <T> List<T> select(String sql, Row<T> row, Object... values) {
    return run(
        connection -> {
          List<T> found = new ArrayList<>();
          try (PreparedStatement statement = connection.prepareStatement(sql);
              ResultSet rows = bind(statement, values).executeQuery()) {
            while (rows.next()) {
              found.add(row.read(rows));
            }
          }
          return found;
        });
  }

  public <T> T run(Work<T> work) {
    try (Connection connection = database.getConnection()) {
      return work.with(connection);
    } catch (SQLException e) {
      throw ErrorCode.UNAVAILABLE.error(e, "The catalog does not answer: " + e.getMessage());
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, Object... values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i] instanceof Number ? values[i] : values[i].toString());
    }
    return statement;
  }
}
