package org.siglake.sql.duckdb;

import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.siglake.datafile.UnreadableFileException;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.ScanPlan;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.files.TableFiles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the data file behind a failure of DuckDB's, which often does not name it. */
final class FileFaults {
  private static final Logger LOG = LoggerFactory.getLogger(FileFaults.class);

  private FileFaults() {}

  /**
   * The error to give the caller, or nothing if no file is at fault. It may read all the files.
   *
   * @param checkpoint runs before each of them, and ends the search by throwing
   */
  static Optional<SiglakeException> find(
      SQLException failure, QueryPlan plan, Runnable checkpoint) {
    Map<DataFile, TableFiles> files = new LinkedHashMap<>();
    for (ScanPlan scan : plan.scans()) {
      scan.engineFiles().forEach(file -> files.put(file, scan.view().storage()));
    }
    String message = String.valueOf(failure.getMessage());
    Optional<DataFile> named =
        files.keySet().stream()
            .filter(file -> message.contains(Warehouse.fileKey(file.location()).name()))
            .findFirst();
    named.ifPresent(file -> files.keySet().retainAll(Set.of(file)));
    for (Map.Entry<DataFile, TableFiles> file : files.entrySet()) {
      checkpoint.run();
      try {
        file.getValue().open(file.getKey()).verifyPages();
      } catch (UnreadableFileException e) {
        return Optional.of(Failures.explain(e));
      } catch (IOException foreign) {
        LOG.debug("Cannot check a file", foreign);
      }
    }
    named.ifPresent(file -> LOG.error("DuckDB cannot read {}", file.location(), failure));
    return named.map(
        file ->
            UnreadableFileException.explain(
                file.location(),
                "the engine failed on it, and the server's log says how",
                failure));
  }
}
