package org.siglake.table.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.Manifests;
import org.siglake.table.TableState;
import org.springframework.stereotype.Component;

/** Tells which files brought new rows to a table, commit by commit. Thread-safe. */
@Component
public record IncrementalScan(Warehouse warehouse) {

  /** The number of the table's newest commit, or 0. The numbers have no gaps. */
  public static long lastSequence(TableState table) {
    return table.metadata().lastSequenceNumber();
  }

  /**
   * The files with the new rows of one commit. A merge, a delete task and retention have none.
   *
   * @return nothing if the commit's snapshot has expired
   */
  public Optional<List<DataFile>> of(TableState table, long sequence) throws IOException {
    for (Snapshot snapshot : table.metadata().snapshots()) {
      if (snapshot.sequenceNumber() == sequence) {
        boolean appends = DataOperations.APPEND.equals(snapshot.operation());
        return Optional.of(appends ? added(table, snapshot) : List.of());
      }
    }
    return Optional.empty();
  }

  private List<DataFile> added(TableState table, Snapshot snapshot) throws IOException {
    List<DataFile> files = new ArrayList<>();
    for (ManifestFile manifest : snapshot.dataManifests(warehouse)) {
      if (manifest.sequenceNumber() == snapshot.sequenceNumber()) {
        // The commit may have merged older manifests into its own.
        for (DataFile file : Manifests.read(manifest, table, warehouse)) {
          if (Objects.equals(file.fileSequenceNumber(), snapshot.sequenceNumber())) {
            files.add(file);
          }
        }
      }
    }
    return files;
  }
}
