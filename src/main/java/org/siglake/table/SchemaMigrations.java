package org.siglake.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.MoreExecutors;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.ThreadPools;
import org.siglake.datafile.write.DataFileRewriter;
import org.siglake.datafile.write.DataFileWriter;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.model.TenantId;
import org.siglake.platform.MemoryBudget;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.commit.Append;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.LegacyFileSequences;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.table.commit.Rewrite;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.springframework.stereotype.Component;

/** Adds the columns that this release and the declared promotions ask of a table. Thread-safe. */
@Component
public final class SchemaMigrations {
  private final Tables tables;
  private final TableEdits edits;
  private final TableSettings settings;

  public SchemaMigrations(Tables tables, TableEdits edits, TableSettings settings) {
    this.tables = tables;
    this.edits = edits;
    this.settings = settings;
  }

  /** As {@link Tables#load}, but it first adds any columns that the table lacks. */
  public Optional<TableState> loadMigrated(TenantId tenant, IndexId index) {
    while (true) {
      Optional<TableState> table = tables.load(tenant, index);
      Optional<SchemaChange> change =
          table.map(this::plan).filter(planned -> !planned.added().isEmpty());
      if (change.isEmpty()) {
        return table;
      }
      edits.apply(change.get());
    }
  }

  /** What a table lacks. */
  public SchemaChange plan(TableState table) {
    SchemaChange change = new SchemaChange(table);
    if (table.id().equals(IndexId.EVENTS)) {
      settings.declaredPromotions().stream()
          .filter(promotion -> !table.promotions().contains(promotion))
          .forEach(change::promote);
    }
    return change;
  }

}
