package org.siglake.table;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.siglake.mapping.IndexId;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.springframework.stereotype.Component;

/** Tells which tables have changed, with one statement for all of them. Thread-safe. */
@Component
public final class TableVersions {
  private static final String SELECT =
      "SELECT table_namespace, table_name, metadata_location FROM iceberg_tables"
          + " WHERE catalog_name = 'siglake' ORDER BY 1, 2";

  private final DataSource database;

  public TableVersions(DataSource database) {
    this.database = database;
  }

  /** The {@link TableState#metadataLocation} of every table of every tenant. */
  public Map<Lane, String> all() {
    Map<Lane, String> versions = new LinkedHashMap<>();
    try (Connection connection = database.getConnection();
        PreparedStatement select = connection.prepareStatement(SELECT);
        ResultSet rows = select.executeQuery()) {
      while (rows.next()) {
        Optional<TenantId> tenant = TenantId.tryParse(rows.getString(1));
        Optional<IndexId> index = IndexId.tryParse(rows.getString(2));
        if (tenant.isPresent() && index.isPresent()) {
          versions.put(new Lane(tenant.get(), index.get()), rows.getString(3));
        }
      }
    } catch (SQLException e) {
      throw new SiglakeException(
          ErrorCode.UNAVAILABLE, "The catalog does not answer: " + e.getMessage(), e);
    }
    return versions;
  }
}
