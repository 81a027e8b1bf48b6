package org.siglake.table;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.template.Template.Action;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TableId;
import org.siglake.storage.database.Statements;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Frontier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rows of the catalog database: Iceberg's JDBC catalog, which any engine can open under the
 * name {@code siglake}, and beside it the WAL's identity and a fence for each name that was
 * deleted. Thread-safe.
 */
public final class CatalogEntries {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogEntries.class);
  private static final String NAME = "siglake";

  /** The condition on {@code iceberg_tables}, which other catalogs may share. */
  public static final String OURS = "catalog_name = '" + NAME + "'";

  private static final String TABLES_OF_TENANT =
      " FROM iceberg_tables WHERE " + OURS + " AND table_namespace = ?";
  private static final String TABLE = TABLES_OF_TENANT + " AND table_name = ?";
  private static final String SELECT_VERSIONS =
      "SELECT table_namespace, table_name, metadata_location FROM iceberg_tables WHERE "
          + OURS
          + " ORDER BY 1, 2";
  // Iceberg would not create these if any other schema of the database had a table of their name.
  private static final List<String> CREATE_ICEBERG_TABLES =
      List.of(
          """
          CREATE TABLE IF NOT EXISTS iceberg_tables (
            catalog_name VARCHAR(255) NOT NULL, table_namespace VARCHAR(255) NOT NULL,
            table_name VARCHAR(255) NOT NULL, metadata_location VARCHAR(1000),
            previous_metadata_location VARCHAR(1000), iceberg_type VARCHAR(5),
            PRIMARY KEY (catalog_name, table_namespace, table_name))""",
          """
          CREATE TABLE IF NOT EXISTS iceberg_namespace_properties (
            catalog_name VARCHAR(255) NOT NULL, namespace VARCHAR(255) NOT NULL,
            property_key VARCHAR(255), property_value VARCHAR(1000),
            PRIMARY KEY (catalog_name, namespace, property_key))""");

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

  private final Statements database;

  /** An ingest server starts even while the database is away. */
  private final Supplier<Catalog> catalog;

  /**
   * What the catalog knows of a name.
   *
   * @param fence the WAL's rows behind it belong to deleted tables of the name
   */
  record Entry(@Nullable String metadataLocation, Frontier fence) {}

  CatalogEntries(DataSource database, Warehouse warehouse) {
    this.database = new Statements(database);
    this.catalog = Suppliers.memoize(() -> setUp(warehouse));
    try {
      iceberg();
    } catch (SiglakeException e) {
      LOG.warn("The catalog will be set up when it is first used. {}", e.getMessage());
    }
  }

  Catalog iceberg() {
    return catalog.get();
  }

  static TableIdentifier identifier(TenantId tenant, IndexId index) {
    return TableIdentifier.of(tenant.value(), index.value());
  }

  List<TenantId> tenants() {
    String sql = "SELECT DISTINCT table_namespace FROM iceberg_tables WHERE " + OURS;
    return rows().select(sql, row -> row.getString(1)).stream()
        .sorted()
        .flatMap(name -> TenantId.tryParse(name).stream())
        .toList();
  }

  List<IndexId> list(TenantId tenant) {
    return rows()
        .select("SELECT table_name" + TABLES_OF_TENANT, row -> row.getString(1), tenant)
        .stream()
        .flatMap(name -> IndexId.tryParse(name).stream())
        .sorted()
        .toList();
  }

  Map<TableId, String> versions() {
    Map<TableId, String> versions = new LinkedHashMap<>();
    record Row(String namespace, String name, String location) {}
    Statements.Row<Row> reader =
        row -> new Row(row.getString(1), row.getString(2), row.getString(3));
    for (Row row : rows().select(SELECT_VERSIONS, reader)) {
      TenantId.tryParse(row.namespace())
          .flatMap(tenant -> TableId.tryParse(tenant, row.name()))
          .ifPresent(table -> versions.put(table, row.location()));
    }
    return versions;
  }

  Entry entry(TenantId tenant, IndexId index) {
    Statements.Row<Entry> entry =
        row ->
            new Entry(row.getString(1), Frontier.parse(requireNonNullElse(row.getString(2), "")));
    return rows().select(SELECT_ENTRY, entry, tenant, index, tenant, index).get(0);
  }

  /** Removes a table and sets its name's fence in one step, unless the table has moved on. */
  boolean remove(TenantId tenant, IndexId index, String metadataLocation, Frontier fence) {
    Statements.Work<Boolean> removal =
        connection -> {
          connection.setAutoCommit(false);
          String delete = "DELETE" + TABLE + " AND metadata_location = ?";
          boolean removed =
              Statements.update(connection, delete, tenant, index, metadataLocation) == 1;
          if (removed) {
            Statements.update(connection, SET_FENCE, tenant, index, fence);
          }
          connection.commit();
          return removed;
        };
    return rows().run(removal);
  }

  /** Moves the fence of a name that has no table, unless it has got one or the fence has moved. */
  boolean advanceFence(TenantId tenant, IndexId index, Frontier from, Frontier to) {
    return rows().update(ADVANCE_FENCE, tenant, index, to, tenant, index, from) == 1;
  }

  Optional<String> walIdentity() {
    return rows().select("SELECT identity FROM siglake_wal_v1", row -> row.getString(1)).stream()
        .findFirst();
  }

  void setWalIdentity(String identity) {
    rows().update(SET_WAL, identity);
  }

  private Statements rows() {
    iceberg();
    return database;
  }

  private Catalog setUp(Warehouse warehouse) {
    database.create(CREATE_FENCES);
    database.create(CREATE_WAL);
    try {
      return open(warehouse);
    } catch (SiglakeException e) {
      // Processes that start together race to set the database up. By now the winner has.
      return open(warehouse);
    }
  }

  private Catalog open(Warehouse warehouse) {
    CREATE_ICEBERG_TABLES.forEach(database::create);
    JdbcCatalog opened =
        new JdbcCatalog(properties -> warehouse, properties -> new OneAttempt(database), false) {
          @Override
          protected TableOperations newTableOps(TableIdentifier table) {
            // Iceberg would go on asking for the table's metadata for a minute and a half.
            warehouse.requireAnswer();
            return super.newTableOps(table);
          }
        };
    opened.initialize(
        NAME,
        Map.of(
            CatalogProperties.URI,
            "jdbc:unused",
            CatalogProperties.WAREHOUSE_LOCATION,
            warehouse.location(WarehouseKey.ROOT),
            "jdbc.schema-version",
            "V1"));
    return opened;
  }

  /**
   * Runs each statement once. Iceberg's own pool repeats an update whose connection has dropped,
   * finds the row changed by its first attempt, and reports a conflict for a commit that applied.
   */
  private static final class OneAttempt extends JdbcClientPool {
    private final Statements database;

    OneAttempt(Statements database) {
      super("jdbc:unused", Map.of());
      this.database = database;
    }

    @Override
    public <R> R run(Action<R, Connection, SQLException> action, boolean retry) {
      return database.run(action::run);
    }
  }
}
