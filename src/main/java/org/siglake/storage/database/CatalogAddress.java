package org.siglake.storage.database;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Where the catalog database is. No address shows its password as text. */
public sealed interface CatalogAddress {
  /** A SQLite database, by its absolute path. */
  record Sqlite(Path file) implements CatalogAddress {}

  /**
   * A Postgres database.
   *
   * @param url the JDBC URL of the hosts and the database, and nothing else
   * @param properties the driver's, the user and the password among them
   */
  record Postgres(String url, Map<String, String> properties) implements CatalogAddress {
    public Postgres withPassword(String password) {
      Map<String, String> more = new HashMap<>(properties);
      more.put("password", password);
      return new Postgres(url, Map.copyOf(more));
    }

    @Override
    public String toString() {
      return url.substring("jdbc:".length());
    }
  }
}
