package org.siglake.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.siglake.storage.StorageSettings;
import picocli.CommandLine.Option;

/** Where a server keeps its data. */
final class StorageOptions {
  @Option(
      names = "--data-dir",
      defaultValue = "./data",
      paramLabel = "DIR",
      converter = Values.Directory.class,
      description = "Holds the WAL, the warehouse and the catalog, unless they are set.")
  private Path dataDirectory;

  @Option(
      names = "--wal",
      paramLabel = "DIR",
      converter = Values.Directory.class,
      description = "The write-ahead log. Default: wal in the data directory.")
  private @Nullable Path wal;

  @Option(
      names = "--warehouse",
      paramLabel = "DIR",
      converter = Values.Directory.class,
      description = "The tables' files. Default: warehouse in the data directory.")
  private @Nullable Path warehouse;

  @Option(
      names = "--catalog-uri",
      paramLabel = "URI",
      converter = Values.CatalogFile.class,
      description = "The catalog, as sqlite:FILE. Default: catalog.db in the data directory.")
  private @Nullable Path catalog;

  Path dataDirectory() {
    return dataDirectory;
  }

  Path wal() {
    return requireNonNullElse(wal, dataDirectory.resolve("wal"));
  }

  Path spill() {
    return dataDirectory.resolve("spill");
  }

  StorageSettings settings() {
    return new StorageSettings(
        requireNonNullElse(warehouse, dataDirectory.resolve("warehouse")),
        requireNonNullElse(catalog, dataDirectory.resolve("catalog.db")));
  }
}
