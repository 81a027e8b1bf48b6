package org.siglake.storage;

/**
 * Where tables are kept.
 *
 * @param warehouse holds the tables' files
 * @param catalog names each table's current metadata
 */
public record StorageSettings(WarehouseAddress warehouse, CatalogAddress catalog) {}
