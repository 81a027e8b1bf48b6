package org.siglake.table.repair;

import java.util.List;
import java.util.Optional;
import org.apache.iceberg.BaseOverwriteFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.storage.database.Statements;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.CatalogEntries;
import org.siglake.table.ForwardingTableOperations;
import org.siglake.table.LostRows;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.PendingDeletes;
import org.springframework.stereotype.Component;

/** Gets a table going again that has lost one of Iceberg's own files. Thread-safe. */
@Component
public record TableRepairs(
    Tables tables, TableEdits edits, Warehouse warehouse, Statements database) {
  private static final String ENTRY =
      " WHERE " + CatalogEntries.OURS + " AND metadata_location = ?";

  /** The metadata file that a table had before its current one, if that can still be read. */
  public Optional<String> predecessor(String metadataLocation) {
    String sql = "SELECT COALESCE(previous_metadata_location, '') FROM iceberg_tables" + ENTRY;
    return database.select(sql, row -> row.getString(1), metadataLocation).stream()
        .filter(location -> !location.isEmpty() && isReadable(location))
        .findFirst();
  }

  /** Undoes a table's last commit, or returns false if another has followed it. */
  public boolean stepBack(String metadataLocation, String predecessor) {
    String sql =
        "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = NULL";
    return database.update(sql + ENTRY, predecessor, metadataLocation) == 1;
  }

  /**
   * Takes a table that has had no commit out of the catalog, or returns false if it has had one by
   * now. The fence of its name stays, so a later table takes the same rows from the WAL.
   */
  public boolean undoCreation(String firstMetadataLocation) {
    return database.update("DELETE FROM iceberg_tables" + ENTRY, firstMetadataLocation) == 1;
  }

  /**
   * Replaces all snapshots of exactly this state of a table by one, in a new epoch. It reads no
   * manifest, and keeps the config and the watermarks.
   *
   * @return false if another commit came first
   */
  public boolean restart(TableState seen, List<DataFile> files, List<LostRows> losses) {
    if (PendingDeletes.of(seen).size() > PendingDeletes.unpinned(seen).size()) {
      throw ErrorCode.CONFLICT.error(
          "A delete task of %s is running. Try again once it has ended or failed.", seen.lane());
    }
    Optional<TableOperations> catalog = tables.operations(seen);
    if (catalog.isEmpty()) {
      return false;
    }
    List<Long> history = seen.metadata().snapshots().stream().map(Snapshot::snapshotId).toList();
    Draft draft =
        new Draft(
            catalog.get(),
            TableEdits.inNextEpoch(seen.metadata())
                .removeSnapshots(history)
                .setProperties(LostRows.properties(losses))
                .build());
    OverwriteFiles snapshot = new Restart(seen.location(), draft);
    files.forEach(snapshot::addFile);
    snapshot.commit();
    return edits.replace(seen, draft.current());
  }

  private boolean isReadable(String location) {
    try {
      return TableMetadataParser.read(warehouse, location) != null;
    } catch (RuntimeException e) {
      Failures.throwIfOutage(e);
      return false;
    }
  }

  /** It only adds files, but whoever follows the table must not take their rows for new ones. */
  private static final class Restart extends BaseOverwriteFiles {
    Restart(String name, TableOperations operations) {
      super(name, operations);
      reportWith(report -> {});
    }

    @Override
    protected String operation() {
      return DataOperations.OVERWRITE;
    }
  }

  /** Takes commits in memory, so that the catalog sees them as one. */
  private static final class Draft extends ForwardingTableOperations {
    private TableMetadata metadata;

    Draft(TableOperations catalog, TableMetadata metadata) {
      super(catalog);
      this.metadata = metadata;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
      metadata = next;
    }

    @Override
    public TableMetadata current() {
      return metadata;
    }

    @Override
    public TableMetadata refresh() {
      return metadata;
    }
  }
}
