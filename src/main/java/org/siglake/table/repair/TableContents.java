package org.siglake.table.repair;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.Manifests;
import org.siglake.table.TableState;

/**
 * What can be read of a table, from the manifest lists and the manifests of all its snapshots.
 *
 * @param files the data files of the current snapshot
 * @param unreadable by location, why each list or manifest of the current snapshot cannot be read
 * @param unreadableHistory the same for those that only older snapshots name
 */
public record TableContents(
    List<DataFile> files, Map<String, String> unreadable, Map<String, String> unreadableHistory) {

  /** Reads them all anew. An outage of the warehouse is thrown, and not taken for damage. */
  public static TableContents read(TableState table, Warehouse warehouse) {
    TableContents contents =
        new TableContents(new ArrayList<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
    Reading reading = new Reading(table, warehouse, new HashSet<>());
    Snapshot current = table.metadata().currentSnapshot();
    if (current != null) {
      reading.snapshot(current, contents.files::add, contents.unreadable);
      long rows = contents.files.stream().mapToLong(DataFile::recordCount).sum();
      String total = current.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP);
      if (contents.unreadable.isEmpty() && total != null && !total.equals(Long.toString(rows))) {
        contents.unreadable.put(
            current.manifestListLocation(), "it leads to %d rows, not %s".formatted(rows, total));
      }
    }
    for (Snapshot snapshot : table.metadata().snapshots()) {
      reading.snapshot(snapshot, file -> {}, contents.unreadableHistory);
    }
    return contents;
  }

  /** Why a file of Iceberg's could not be read, as a clause. */
  public static String problem(Exception failure) {
    Failures.throwIfOutage(failure);
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      // The warehouse has found it, and gives its reason as the cause of the caller's error.
      if (cause instanceof SiglakeException && cause.getCause() instanceof IOException reason) {
        return String.valueOf(reason.getMessage());
      }
    }
    String detail = String.valueOf(Throwables.getRootCause(failure).getMessage());
    return "it is damaged (%s)".formatted(detail.lines().findFirst().orElse(""));
  }

  private record Reading(TableState table, Warehouse warehouse, Set<String> seen) {

    void snapshot(Snapshot snapshot, Consumer<DataFile> files, Map<String, String> faults) {
      List<ManifestFile> manifests = List.of();
      try {
        if (seen.add(snapshot.manifestListLocation())) {
          manifests = snapshot.dataManifests(warehouse);
        }
      } catch (RuntimeException e) {
        faults.put(snapshot.manifestListLocation(), problem(e));
      }
      for (ManifestFile manifest : manifests) {
        try {
          if (seen.add(manifest.path())) {
            manifest(manifest).forEach(files);
          }
        } catch (IOException | RuntimeException e) {
          faults.put(manifest.path(), problem(e));
        }
      }
    }

    private List<DataFile> manifest(ManifestFile manifest) throws IOException {
      List<DataFile> files = Manifests.read(manifest, table, warehouse);
      int expected = manifest.addedFilesCount() + manifest.existingFilesCount();
      if (files.size() != expected) {
        throw new IOException("%d files are listed, not %d".formatted(files.size(), expected));
      }
      return files;
    }
  }
}
