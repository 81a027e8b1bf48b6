package org.siglake.benchmark;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** DuckDB in this process, on one Parquet file with a typed column for each field. */
final class DuckDbPeer implements Engine, AutoCloseable {
  /** A bulk body's action lines come out as rows of nulls. */
  private static final String CONVERT =
      """
      COPY (
        SELECT * RENAME ("@timestamp" AS timestamp, "service.name" AS service, "host.name" AS host)
        FROM read_json([%s], format = 'newline_delimited', columns = {
          '@timestamp': 'TIMESTAMP', message: 'VARCHAR', 'service.name': 'VARCHAR',
          'host.name': 'VARCHAR', level: 'VARCHAR', trace_id: 'VARCHAR', user_id: 'VARCHAR',
          region: 'VARCHAR', method: 'VARCHAR', status: 'INTEGER', duration_ms: 'DOUBLE'})
        WHERE message IS NOT NULL
      ) TO %s (FORMAT parquet, COMPRESSION zstd)
      """;

  private final Connection connection;
  private final Path file;

  DuckDbPeer(Path file) throws SQLException {
    this.connection = DriverManager.getConnection("jdbc:duckdb:");
    this.file = file;
    execute("SET autoinstall_known_extensions = false");
    execute("SET parquet_metadata_cache = true");
  }

  Effort convert(List<Path> bodies) {
    String inputs = bodies.stream().map(DuckDbPeer::literal).collect(Collectors.joining(", "));
    return Effort.of(this::usage, () -> execute(CONVERT.formatted(inputs, literal(file))));
  }

  /** Gives the file the name by which the queries know it. */
  void attach() {
    execute("CREATE VIEW events AS FROM read_parquet(" + literal(file) + ")");
  }

  @Override
  public Supplier<Answer> ask(String text) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(text)) {
      List<Map<String, Object>> rows = new ArrayList<>();
      ResultSetMetaData columns = result.getMetaData();
      while (result.next()) {
        Map<String, Object> row = new HashMap<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          row.put(
              columns.getColumnLabel(i),
              columns.getColumnType(i) == Types.TIMESTAMP
                  ? result.getObject(i, LocalDateTime.class).toInstant(ZoneOffset.UTC)
                  : result.getObject(i));
        }
        rows.add(row);
      }
      return () ->
          Answer.of(rows.stream().map(row -> Maps.transformValues(row, String::valueOf)).toList());
    } catch (SQLException e) {
      throw new IllegalStateException("DuckDB cannot answer " + text, e);
    }
  }

  @Override
  public Usage usage() {
    return Usage.of(ProcessHandle.current());
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }
}
