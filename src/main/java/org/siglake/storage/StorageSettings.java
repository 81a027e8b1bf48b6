package org.siglake.storage;

import java.nio.file.Path;

/**
 * Where tables are kept.
 *
 * @param warehouse the directory of the tables' files, absolute
 * @param catalogFile the SQLite database that names each table's current metadata, absolute
 */
public record StorageSettings(Path warehouse, Path catalogFile) {}
