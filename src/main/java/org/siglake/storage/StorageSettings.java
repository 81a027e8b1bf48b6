package org.siglake.storage;

import java.nio.file.Path;
import org.siglake.storage.database.CatalogAddress;
import org.siglake.storage.warehouse.WarehouseAddress;

/**
 * Where tables are kept.
 *
 * @param dataDirectory holds the temporary files, and whatever has no other place
 * @param warehouse holds the tables' files
 * @param catalog names each table's current metadata
 */
public record StorageSettings(
    Path dataDirectory, WarehouseAddress warehouse, CatalogAddress catalog) {
  /** Where queries put what does not fit in memory. */
  public static Path spillDirectory(Path dataDirectory) {
    return dataDirectory.resolve("spill");
  }

  /** Where the copies of files in S3 are kept. */
  public static Path cacheDirectory(Path dataDirectory) {
    return dataDirectory.resolve("cache");
  }
}
