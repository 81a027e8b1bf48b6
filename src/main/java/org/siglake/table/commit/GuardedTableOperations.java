package org.siglake.table.commit;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.PropertyUtil;
import org.siglake.table.ForwardingTableOperations;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;

/**
 * Makes one change of files happen at most once. Iceberg retries a commit on top of whatever a
 * rival has done, so the check has to sit here, against the very metadata that each attempt
 * replaces.
 *
 * <p>Watermarks are table properties, not entries in snapshot summaries, as snapshots expire. Not
 * thread-safe.
 */
final class GuardedTableOperations extends ForwardingTableOperations {
  private final TableState seen;
  private final Map<String, Long> watermarks;
  private final Map<String, String> newProperties;
  private final int removedFiles;
  private boolean applied;

  GuardedTableOperations(
      TableOperations catalog,
      TableState seen,
      Map<String, Long> watermarks,
      Map<String, String> properties,
      int removedFiles) {
    super(catalog);
    this.seen = seen;
    this.watermarks = watermarks;
    this.newProperties = properties;
    this.removedFiles = removedFiles;
  }

  boolean applied() {
    return applied;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    ValidationException.check(
        TableState.configVersion(base).equals(seen.configVersion()),
        "the index was changed or replaced");
    ValidationException.check(
        TableEdits.epoch(base) == TableEdits.epoch(seen.metadata()),
        "a clean-up or a delete task has begun a new epoch");
    // Or a file could come without a promoted column after the backfill was declared complete.
    ValidationException.check(
        base.currentSchemaId() == seen.metadata().currentSchemaId(), "a column was added");
    ValidationException.check(
        PropertyUtil.propertyAsInt(
                next.currentSnapshot().summary(), SnapshotSummary.DELETED_FILES_PROP, 0)
            == removedFiles,
        "another commit has replaced some of the files");
    Map<String, String> properties = new HashMap<>(newProperties);
    watermarks.forEach(
        (source, watermark) -> {
          ValidationException.check(
              TableState.watermark(base, source) == seen.watermark(source),
              "another commit has taken rows from %s",
              source);
          properties.put(TableState.watermarkKey(source), watermark.toString());
        });
    TableMetadata marked = TableMetadata.buildFrom(next).setProperties(properties).build();
    try {
      catalog.commit(base, marked);
      applied = true;
    } catch (CommitFailedException conflict) {
      throw conflict;
    } catch (RuntimeException | OutOfMemoryError e) {
      // The update may have reached the database. Any other exception would let Iceberg delete
      // the manifests of a snapshot that is live.
      throw new CommitStateUnknownException(e);
    }
  }

  @Override
  public TableMetadata current() {
    return catalog.current();
  }

  @Override
  public TableMetadata refresh() {
    return catalog.refresh();
  }
}
