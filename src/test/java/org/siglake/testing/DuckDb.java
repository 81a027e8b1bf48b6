package org.siglake.testing;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** DuckDB on its own, as an outside reader of what we store. */
public final class DuckDb {
  private static Connection connection;

  private DuckDb() {}

  /** Each row of the answer, with its values joined by a bar. */
  public static synchronized List<String> rows(String sql) {
    try {
      if (connection == null) {
        connection = DriverManager.getConnection("jdbc:duckdb:");
      }
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery(sql)) {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
          List<String> values = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            values.add(result.getString(i));
          }
          rows.add(String.join("|", values));
        }
        return rows;
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public static String parquet(List<Path> files) {
    return files.stream()
        .map(file -> "'" + file + "'")
        .collect(Collectors.joining(",", "read_parquet([", "])"));
  }
}
