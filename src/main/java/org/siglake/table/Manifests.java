package org.siglake.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.siglake.storage.warehouse.Warehouse;

/** Reads a table's manifests. */
public final class Manifests {
  private Manifests() {}

  /** The data files that a manifest holds live, with their column bounds. */
  public static List<DataFile> read(ManifestFile manifest, TableState table, Warehouse warehouse)
      throws IOException {
    List<DataFile> files = new ArrayList<>();
    try (ManifestReader<DataFile> reader =
        ManifestFiles.read(manifest, warehouse, table.metadata().specsById())) {
      reader.forEach(file -> files.add(file.copy()));
    }
    return files;
  }

  /** All the files of a table, past any cache. */
  public static List<DataFile> readAll(TableState table, Warehouse warehouse) {
    Snapshot snapshot = table.metadata().currentSnapshot();
    List<DataFile> files = new ArrayList<>();
    if (snapshot != null) {
      try {
        for (ManifestFile manifest : snapshot.dataManifests(warehouse)) {
          files.addAll(read(manifest, table, warehouse));
        }
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read the manifests of " + table.id(), e);
      }
    }
    return files;
  }
}
