package org.siglake.backup;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.siglake.saved.ItemStore;
import org.siglake.storage.database.Statements;
import org.siglake.table.CatalogEntries;

/** The catalog database as plain rows, which SQLite and Postgres can take from each other. */
record CatalogRows(Statements database) {
  static final String TABLES = "iceberg_tables";
  static final String WAL = "siglake_wal_v1";

  /** Each with the condition on its rows. Jobs, claims and the state of alerts are left out. */
  static final Map<String, String> COPIED =
      Map.of(
          TABLES,
          CatalogEntries.OURS,
          "iceberg_namespace_properties",
          CatalogEntries.OURS,
          "siglake_fences_v1",
          "true",
          WAL,
          "true",
          "siglake_items_v1",
          "true");

  static Optional<String> walIdentity(Map<String, List<Map<String, Object>>> tables) {
    return tables.getOrDefault(WAL, List.of()).stream()
        .map(row -> String.valueOf(row.get("identity")))
        .findFirst();
  }

  /** As of one moment. */
  Map<String, List<Map<String, Object>>> read() {
    database.create(ItemStore.CREATE_TABLE);
    return database.run(
        connection -> {
          connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
          connection.setAutoCommit(false);
          Map<String, List<Map<String, Object>>> tables = new TreeMap<>();
          for (Map.Entry<String, String> table : COPIED.entrySet()) {
            tables.put(
                table.getKey(),
                rows(connection, "SELECT * FROM " + table.getKey() + " WHERE " + table.getValue()));
          }
          return tables;
        });
  }

  /** All or none. */
  void write(Map<String, List<Map<String, Object>>> tables) {
    database.create(ItemStore.CREATE_TABLE);
    database.run(
        connection -> {
          connection.setAutoCommit(false);
          for (String table : COPIED.keySet()) {
            for (Map<String, Object> row : tables.getOrDefault(table, List.of())) {
              String columns =
                  row.keySet().stream()
                      .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                      .collect(Collectors.joining(", "));
              String values = String.join(", ", Collections.nCopies(row.size(), "?"));
              Statements.update(
                  connection,
                  "INSERT INTO %s (%s) VALUES (%s)".formatted(table, columns, values),
                  row.values().toArray());
            }
          }
          connection.commit();
          return true;
        });
  }

  private static List<Map<String, Object>> rows(Connection connection, String query)
      throws SQLException {
    List<Map<String, Object>> rows = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(query);
        ResultSet found = statement.executeQuery()) {
      while (found.next()) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
          if (found.getObject(column) != null) {
            row.put(found.getMetaData().getColumnName(column), found.getObject(column));
          }
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
