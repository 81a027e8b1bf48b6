package org.siglake.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.siglake.datafile.DataFileWriter;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import org.siglake.storage.Warehouse;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/** Creates, loads and appends to the Iceberg tables of all tenants. Thread-safe. */
@Component
public final class Tables {
  private static final int CACHED_SNAPSHOTS = 20_000;

  private final Warehouse warehouse;
  private final CatalogEntries entries;
  private final Cache<TableIdentifier, TableState> latest =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_SNAPSHOTS)
          .weigher(
              (TableIdentifier id, TableState table) -> 10 + table.metadata().snapshots().size())
          .build();

  public Tables(DataSource database, Warehouse warehouse) {
    this.warehouse = warehouse;
    this.entries = new CatalogEntries(database, warehouse);
  }

  public List<IndexId> list(TenantId tenant) {
    return entries.list(tenant);
  }

  /** The table as it is now: the answer includes every commit that ended before this call. */
  public Optional<TableState> load(TenantId tenant, IndexId index) {
    TableIdentifier identifier = CatalogEntries.identifier(tenant, index);
    return entries
        .metadataLocation(tenant, index)
        .map(
            location -> {
              TableState table = latest.getIfPresent(identifier);
              if (table == null || !table.metadata().metadataFileLocation().equals(location)) {
                table = new TableState(tenant, TableMetadataParser.read(warehouse, location));
                latest.put(identifier, table);
              }
              return table;
            });
  }

  /** Creates a table, or returns false if there is one of that name. */
  public boolean create(TenantId tenant, IndexConfig config) {
    IndexId index = config.indexId();
    if (entries.metadataLocation(tenant, index).isPresent()) {
      return false;
    }
    // A directory of its own, or a table would inherit the files of a deleted one of its name.
    String directory = index + "-" + UUID.randomUUID();
    Schema schema = TableSchemas.schema(config);
    try {
      entries
          .iceberg()
          .buildTable(CatalogEntries.identifier(tenant, index), schema)
          .withLocation(warehouse.createTableLocation(tenant.directoryName(), directory))
          .withPartitionSpec(TableSchemas.partitioning(schema, config.docMapping()))
          .withSortOrder(TableSchemas.order(schema, config.docMapping()))
          .withProperties(TableState.initialProperties(config))
          .create();
      return true;
    } catch (IOException | RuntimeException e) {
      // A rival may have won, or our own entry may stand although the call failed.
      return load(tenant, index)
          .map(table -> table.metadata().location().endsWith(directory))
          .orElseThrow(
              () ->
                  new SiglakeException(
                      ErrorCode.UNAVAILABLE,
                      "Cannot create the table \"%s\": %s".formatted(index, e.getMessage()),
                      e));
    }
  }

  public DataFileWriter newDataFileWriter(TableState table) {
    return new DataFileWriter(table.fileLayout(), warehouse, table.metadata().location() + "/data");
  }

  /**
   * Commits an append that was prepared against a state of the table. If this throws, nothing was
   * committed.
   */
  public CommitOutcome append(TableState seen, Append append) {
    TableIdentifier identifier = CatalogEntries.identifier(seen.tenant(), seen.config().indexId());
    TableOperations catalog =
        ((HasTableOperations) entries.iceberg().loadTable(identifier)).operations();
    GuardedOperations operations = new GuardedOperations(catalog, seen, append);
    AppendFiles snapshot =
        new BaseTable(operations, identifier.toString(), report -> {}).newAppend();
    append.files().forEach(snapshot::appendFile);
    append.summary().forEach(snapshot::set);
    try {
      snapshot.commit();
    } catch (CommitStateUnknownException e) {
      return new CommitOutcome.Unknown(e);
    } catch (CommitFailedException | ValidationException e) {
      return new CommitOutcome.LostRace(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      if (!operations.applied()) {
        throw e;
      }
    }
    return new CommitOutcome.Committed();
  }
}
