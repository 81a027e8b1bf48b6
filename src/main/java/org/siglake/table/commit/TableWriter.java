package org.siglake.table.commit;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.MoreExecutors;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.siglake.datafile.write.DataFileRewriter;
import org.siglake.datafile.write.DataFileWriter;
import org.siglake.platform.MemoryBudget;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.Manifests;
import org.siglake.table.TableSettings;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.springframework.stereotype.Component;

/** Writes a table's data files, and commits changes of its files. Thread-safe. */
@Component
public record TableWriter(
    Tables tables, Warehouse warehouse, TableSettings settings, MemoryBudget memory, Clock clock) {

  public DataFileWriter newDataFileWriter(TableState table) {
    return new DataFileWriter(
        table.fileLayout(),
        settings.forFlush(table.config(), memory),
        warehouse,
        dataDirectory(table),
        clock);
  }

  public DataFileRewriter newRewriter(TableState table) {
    Supplier<LegacyFileSequences> numbers = Suppliers.memoize(() -> legacySequences(table));
    return new DataFileRewriter(
        table.fileLayout(),
        settings.forRewrite(memory),
        warehouse,
        dataDirectory(table),
        file -> numbers.get().firstSeq(file));
  }

  private LegacyFileSequences legacySequences(TableState table) {
    return new LegacyFileSequences(table, Manifests.readAll(table, warehouse));
  }

  /**
   * Commits an append that was prepared against a state of the table. If this throws, nothing was
   * committed.
   */
  public CommitOutcome append(TableState seen, Append append) {
    return commit(
        seen,
        catalog ->
            new GuardedTableOperations(catalog, seen, append.watermarks(), append.properties(), 0),
        table -> {
          AppendFiles snapshot = table.newAppend();
          append.files().forEach(snapshot::appendFile);
          append.summary().forEach(snapshot::set);
          return snapshot;
        });
  }

  /**
   * As {@link #append}. Other engines see a "replace" if no row goes, and else an "overwrite" or a
   * "delete".
   */
  public CommitOutcome rewrite(TableState seen, Rewrite rewrite) {
    if (!rewrite.added().isEmpty()
        && rewrite.sequence() == null
        && !PendingDeletes.of(seen).isEmpty()) {
      return new CommitOutcome.LostRace("a delete task needs the files as they are");
    }
    int removed = rewrite.removed().size();
    Rewrite recorded =
        rewrite.removed().stream().anyMatch(LegacyFileSequences::covers)
            ? legacySequences(seen).recordedIn(rewrite)
            : rewrite;
    return commit(
        seen,
        catalog ->
            new GuardedTableOperations(
                catalog, seen, recorded.watermarks(), recorded.properties(), removed),
        rewrite::applyTo);
  }

  /** Writes the manifests that still describe a removed file again without it. */
  public CommitOutcome forgetRemovedFiles(TableState seen) {
    return commit(
        seen,
        catalog -> new GuardedTableOperations(catalog, seen, Map.of(), Map.of(), 0),
        table ->
            table.rewriteManifests().rewriteIf(ManifestFile::hasDeletedFiles).clusterBy(file -> 0));
  }

  private CommitOutcome commit(
      TableState seen,
      Function<TableOperations, GuardedTableOperations> guard,
      Function<Table, SnapshotUpdate<?>> change) {
    Optional<GuardedTableOperations> guarded = tables.operations(seen).map(guard);
    if (guarded.isEmpty()) {
      return new CommitOutcome.LostRace("the index was deleted");
    }
    GuardedTableOperations operations = guarded.get();
    try {
      SnapshotUpdate<?> update =
          change.apply(new BaseTable(operations, seen.location(), report -> {}));
      // Iceberg's own pool closes as soon as the JVM starts to exit, before our last commits.
      ExecutorService thisThread = MoreExecutors.newDirectExecutorService();
      update.scanManifestsWith(thisThread);
      update.writeManifestsWith(thisThread, 1);
      update.commit();
    } catch (CommitStateUnknownException e) {
      return new CommitOutcome.Unknown(e);
    } catch (CommitFailedException | ValidationException | NoSuchTableException e) {
      return new CommitOutcome.LostRace(String.valueOf(e.getMessage()));
    } catch (RuntimeException | OutOfMemoryError e) {
      if (!operations.applied()) {
        throw e;
      }
    }
    return new CommitOutcome.Committed();
  }

  private static String dataDirectory(TableState table) {
    return table.location() + "/data";
  }
}
