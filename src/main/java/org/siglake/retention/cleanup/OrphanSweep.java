package org.siglake.retention.cleanup;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.siglake.catalog.Rejects;
import org.siglake.mapping.IndexId;
import org.siglake.retention.RetentionSettings;
import org.siglake.storage.warehouse.ListedFile;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.files.TableHistory;
import org.siglake.table.repair.MetadataFiles;
import org.siglake.tenancy.TenantId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Deletes the files in a table's folder that no commit ever took, such as those of a process that
 * was killed. Thread-safe.
 *
 * <p>Age alone cannot prove that a file's writer is gone: it may only be paused. So the sweep
 * starts a new epoch of the table before it deletes, and the writer's commit then fails.
 */
@Component
record OrphanSweep(
    Tables tables,
    TableHistory history,
    TableEdits edits,
    RetiredFiles retired,
    Rejects rejects,
    Warehouse warehouse,
    RetentionSettings settings,
    Clock clock,
    CleanupMetrics metrics) {
  private static final Logger LOG = LoggerFactory.getLogger(OrphanSweep.class);

  /** Returns whether it has left files that nothing names, since they are too young. */
  boolean sweep(TableState table) throws IOException {
    WarehouseKey folder = table.folder();
    List<ListedFile> listed = new ArrayList<>(warehouse.list(folder.child("data")));
    listed.addAll(warehouse.list(folder.child("metadata")));
    requireCurrentFiles(table, listed);
    Instant cutoff = clock.instant().minus(settings.grace());
    List<ListedFile> unnamed = unnamed(table, listed);
    List<ListedFile> old =
        unnamed.stream().filter(file -> file.modified().isBefore(cutoff)).toList();
    if (!old.isEmpty()) {
      requireLatestMetadata(table, old);

      // Each lost race leaves a metadata file, which can never be committed and is worth no epoch.
      long current = MetadataFiles.version(table);
      boolean overtaken =
          old.stream()
              .map(file -> MetadataFiles.version(file.key()))
              .allMatch(version -> version > 0 && version <= current);
      if (!overtaken && table.id().equals(IndexId.REJECTED_DOCUMENTS)) {
        settleRejects(table.tenant());
      }
      Optional<TableState> fenced = overtaken ? Optional.of(table) : edits.startEpoch(table);
      for (ListedFile orphan :
          fenced.isEmpty() ? List.<ListedFile>of() : unnamed(fenced.get(), old)) {
        LOG.info("Deleting the orphan {}", orphan.key());
        warehouse.delete(orphan.key());
        metrics.orphans.increment();
      }
    }
    return unnamed.size() > old.size();
  }

  /** The retired lists are read after the table, as a file gets onto one before it leaves that. */
  private List<ListedFile> unnamed(TableState table, List<ListedFile> files) throws IOException {
    WarehouseKey folder = table.folder();
    Set<WarehouseKey> named = history.namedFiles(table);
    for (RetiredFiles.Batch batch : retired.batches(folder)) {
      named.addAll(retired.files(folder, batch));
    }
    return files.stream().filter(file -> !named.contains(file.key())).toList();
  }

  /** The files of rejects are first committed to the table that was drained, whichever that is. */
  private void settleRejects(TenantId tenant) throws IOException {
    for (IndexId index : tables.list(tenant)) {
      Optional<TableState> drained =
          index.isSystemTable()
              ? Optional.empty()
              : tables.load(tenant, index).flatMap(edits::startEpoch);
      if (drained.isPresent()) {
        rejects.forward(drained.get());
      }
    }
  }

  private void requireCurrentFiles(TableState table, List<ListedFile> listed) throws IOException {
    Set<WarehouseKey> missing = history.currentFiles(table);
    listed.forEach(file -> missing.remove(file.key()));
    if (!missing.isEmpty()) {
      throw stop(
          "the table names %s, which is not among the files of its folder. Is it lost, or a link?"
              .formatted(missing.iterator().next()));
    }
  }

  /** A commit that failed leaves a version one above the catalog's. No failure leaves more. */
  private static void requireLatestMetadata(TableState table, List<ListedFile> orphans)
      throws IOException {
    long current = MetadataFiles.version(table);
    for (ListedFile orphan : orphans) {
      if (MetadataFiles.version(orphan.key()) > current + 1) {
        throw stop(
            "%s is newer than the catalog's version of the table. Is the catalog an old copy?"
                .formatted(orphan.key()));
      }
    }
  }

  private static IOException stop(String reason) {
    return new IOException("No orphan is deleted, since " + reason);
  }
}
