package org.siglake.table;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javax.sql.DataSource;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexId;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import org.siglake.storage.Warehouse;
import org.siglake.storage.WarehouseKey;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Frontier;

/**
 * The rows of the catalog database: Iceberg's JDBC catalog, which any engine can open under the
 * name {@code siglake}, and beside it the WAL's identity and a fence for each name that was
 * deleted. Thread-safe.
 */
final class CatalogEntries {
  private static final String NAME = "siglake";
  private static final String TABLES_OF_TENANT =
      " FROM iceberg_tables WHERE catalog_name = '" + NAME + "' AND table_namespace = ?";
  private static final String TABLE = TABLES_OF_TENANT + " AND table_name = ?";
  private static final String CREATE_FENCES =
      """
      CREATE TABLE IF NOT EXISTS siglake_fences_v1 (
        tenant VARCHAR(128) NOT NULL, index_id VARCHAR(128) NOT NULL, fence TEXT NOT NULL,
        PRIMARY KEY (tenant, index_id))""";
  private static final String CREATE_WAL =
      "CREATE TABLE IF NOT EXISTS siglake_wal_v1 (one INTEGER PRIMARY KEY, identity TEXT NOT NULL)";
  private static final String SET_WAL =
      "INSERT INTO siglake_wal_v1 VALUES (1, ?)"
          + " ON CONFLICT (one) DO UPDATE SET identity = excluded.identity";
  private static final String ADVANCE_FENCE =
      "INSERT INTO siglake_fences_v1 SELECT ?, ?, ? WHERE NOT EXISTS (SELECT 1"
          + TABLE
          + ") ON CONFLICT (tenant, index_id) DO UPDATE SET fence = excluded.fence"
          + " WHERE siglake_fences_v1.fence = ?";
  private static final String SET_FENCE =
      """
      INSERT INTO siglake_fences_v1 VALUES (?, ?, ?)
      ON CONFLICT (tenant, index_id) DO UPDATE SET fence = excluded.fence""";

  // One statement, so that a table is never seen with the fence of its own deletion.
  private static final String SELECT_ENTRY =
      "SELECT (SELECT metadata_location"
          + TABLE
          + "), (SELECT fence FROM siglake_fences_v1 WHERE tenant = ? AND index_id = ?)";

  private final DataSource database;
  private final Catalog catalog;

  /**
   * What the catalog knows of a name.
   *
   * @param fence the WAL's rows behind it belong to deleted tables of the name
   */
  record Entry(@Nullable String metadataLocation, Frontier fence) {}

  private interface Work<T> {
    T with(Connection connection) throws SQLException;
  }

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
    run(connection -> update(connection, CREATE_FENCES) + update(connection, CREATE_WAL));
  }

  Catalog iceberg() {
    return catalog;
  }

  static TableIdentifier identifier(TenantId tenant, IndexId index) {
    return TableIdentifier.of(tenant.value(), index.value());
  }

  List<TenantId> tenants() {
    return run(
        connection -> {
          Set<String> names = new TreeSet<>();
          String sql = "SELECT DISTINCT table_namespace FROM iceberg_tables WHERE catalog_name = ?";
          try (PreparedStatement select = prepare(connection, sql, NAME);
              ResultSet rows = select.executeQuery()) {
            while (rows.next()) {
              names.add(rows.getString(1));
            }
          }
          return names.stream().flatMap(name -> TenantId.tryParse(name).stream()).toList();
        });
  }

  List<IndexId> list(TenantId tenant) {
    return run(
        connection -> {
          Set<IndexId> ids = new TreeSet<>();
          try (PreparedStatement select =
                  prepare(connection, "SELECT table_name" + TABLES_OF_TENANT, tenant);
              ResultSet rows = select.executeQuery()) {
            while (rows.next()) {
              IndexId.tryParse(rows.getString(1)).ifPresent(ids::add);
            }
          }
          return List.copyOf(ids);
        });
  }

  Entry entry(TenantId tenant, IndexId index) {
    return run(
        connection -> {
          try (PreparedStatement select =
                  prepare(connection, SELECT_ENTRY, tenant, index, tenant, index);
              ResultSet row = select.executeQuery()) {
            row.next();
            return new Entry(
                row.getString(1), Frontier.parse(requireNonNullElse(row.getString(2), "")));
          }
        });
  }

  /** Removes a table and sets its name's fence in one step, unless the table has moved on. */
  boolean remove(TenantId tenant, IndexId index, String metadataLocation, Frontier fence) {
    return run(
        connection -> {
          // If this fails, the pool rolls the transaction back when it takes the connection.
          connection.setAutoCommit(false);
          String delete = "DELETE" + TABLE + " AND metadata_location = ?";
          boolean removed = update(connection, delete, tenant, index, metadataLocation) == 1;
          if (removed) {
            update(connection, SET_FENCE, tenant, index, fence);
          }
          connection.commit();
          return removed;
        });
  }

  /** Moves the fence of a name that has no table, unless it has got one or the fence has moved. */
  boolean advanceFence(TenantId tenant, IndexId index, Frontier from, Frontier to) {
    return run(
        connection ->
            update(connection, ADVANCE_FENCE, tenant, index, to, tenant, index, from) == 1);
  }

  Optional<String> walIdentity() {
    return run(
        connection -> {
          try (PreparedStatement select =
                  prepare(connection, "SELECT identity FROM siglake_wal_v1");
              ResultSet row = select.executeQuery()) {
            return row.next() ? Optional.of(row.getString(1)) : Optional.empty();
          }
        });
  }

  void setWalIdentity(String identity) {
    run(connection -> update(connection, SET_WAL, identity));
  }

  private <T> T run(Work<T> work) {
    try (Connection connection = database.getConnection()) {
      return work.with(connection);
    } catch (SQLException e) {
      throw new SiglakeException(
          ErrorCode.UNAVAILABLE, "The catalog does not answer: " + e.getMessage(), e);
    }
  }

  private static int update(Connection connection, String sql, Object... texts)
      throws SQLException {
    try (PreparedStatement statement = prepare(connection, sql, texts)) {
      return statement.executeUpdate();
    }
  }

  private static PreparedStatement prepare(Connection connection, String sql, Object... texts)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < texts.length; i++) {
      statement.setString(i + 1, texts[i].toString());
    }
    return statement;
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
            warehouse.location(WarehouseKey.ROOT),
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
