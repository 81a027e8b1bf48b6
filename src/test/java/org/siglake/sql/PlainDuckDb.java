package org.siglake.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** DuckDB on its own, holding the {@link SampleLogs} in ordinary tables: the answers to equal. */
final class PlainDuckDb implements AutoCloseable {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final Connection connection;

  PlainDuckDb(Path directory) throws IOException, SQLException {
    Path logs = Files.write(directory.resolve("logs.ndjson"), SampleLogs.logs());
    Path services = Files.write(directory.resolve("services.ndjson"), SampleLogs.SERVICES);
    connection = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          SET TimeZone = 'UTC';
          CREATE TABLE logs AS
            SELECT * EXCLUDE (region, "http.bytes", k8s) REPLACE (from_base64(payload) AS payload),
              to_json({region: region, "http.bytes": "http.bytes", k8s: k8s})::text AS attributes
            FROM read_ndjson('%s', columns = {
              "timestamp": timestamptz, id: bigint, level: text, service: text, message: text,
              status: bigint, latency: double, ok: bool, payload: text, "user": text, method: text,
              value: bigint, region: text, "http.bytes": bigint, k8s: json});
          CREATE TABLE services AS
            SELECT *, NULL::text AS attributes
            FROM read_ndjson('%s', columns = {
              since: timestamptz, service: text, team: text, tier: bigint});
          """
              .formatted(logs, services));
    }
  }

  /** The rows of a query, each as a JSON array. */
  List<JsonNode> rows(String sql) throws SQLException {
    List<JsonNode> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(plain(result.getObject(i)));
        }
        rows.add(JsonMapper.shared().valueToTree(row));
      }
    }
    return rows;
  }

  private static Object plain(Object value) throws SQLException {
    if (value instanceof OffsetDateTime time) {
      return TIME.format(time);
    } else if (value instanceof Blob bytes) {
      return Base64.getEncoder().encodeToString(bytes.getBytes(1, (int) bytes.length()));
    }
    return value instanceof Array array ? array.getArray() : value;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
