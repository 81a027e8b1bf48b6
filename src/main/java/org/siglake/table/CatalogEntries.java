package org.siglake.table;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.siglake.mapping.IndexId;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import org.siglake.storage.Warehouse;
import org.siglake.tenancy.TenantId;

/**
 * Iceberg's JDBC catalog, which any engine can open under the name {@code siglake}, and the two
 * look-ups that queries need without reading a metadata file. Thread-safe.
 */
final class CatalogEntries {
  private static final String NAME = "siglake";
  private static final String OF_TENANT =
      " FROM iceberg_tables WHERE catalog_name = '" + NAME + "' AND table_namespace = ?";

  private final DataSource database;
  private final Catalog catalog;

  CatalogEntries(DataSource database, Warehouse warehouse) {
    this.database = database;
    Catalog opened;
    try {
      opened = open(database, warehouse);
    } catch (UncheckedSQLException e) {
      // Processes that start together race to set the database up. By now the winner has.
      opened = open(database, warehouse);
    }
    this.catalog = opened;
  }

  Catalog iceberg() {
    return catalog;
  }

  static TableIdentifier identifier(TenantId tenant, IndexId index) {
    return TableIdentifier.of(tenant.value(), index.value());
  }

  List<IndexId> list(TenantId tenant) {
    return select("SELECT table_name" + OF_TENANT, tenant.value()).stream()
        .flatMap(name -> IndexId.tryParse(name).stream())
        .sorted()
        .toList();
  }

  Optional<String> metadataLocation(TenantId tenant, IndexId index) {
    String sql = "SELECT metadata_location" + OF_TENANT + " AND table_name = ?";
    return select(sql, tenant.value(), index.value()).stream().findFirst();
  }

  private List<String> select(String sql, String... parameters) {
    try (Connection connection = database.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      List<String> values = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          values.add(rows.getString(1));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new SiglakeException(
          ErrorCode.UNAVAILABLE, "The catalog does not answer: " + e.getMessage(), e);
    }
  }

  private static Catalog open(DataSource database, Warehouse warehouse) {
    JdbcCatalog catalog =
        new JdbcCatalog(properties -> warehouse, properties -> new OneAttempt(database), true);
    catalog.initialize(
        NAME,
        Map.of(
            CatalogProperties.URI,
            "jdbc:unused",
            CatalogProperties.WAREHOUSE_LOCATION,
            warehouse.root().toString(),
            "jdbc.schema-version",
            "V1"));
    return catalog;
  }

  /**
   * Runs each statement once. Iceberg's own pool repeats an update whose connection has dropped,
   * finds the row changed by its first attempt, and reports a conflict for a commit that applied.
   */
  private static final class OneAttempt extends JdbcClientPool {
    private final DataSource database;

    OneAttempt(DataSource database) {
      super("jdbc:unused", Map.of());
      this.database = database;
    }

    @Override
    public <R> R run(Action<R, Connection, SQLException> action, boolean retry)
        throws SQLException {
      try (Connection connection = database.getConnection()) {
        return action.run(connection);
      }
    }
  }
}
