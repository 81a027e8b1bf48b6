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
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.siglake.datafile.DataFileWriter;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import org.siglake.storage.Warehouse;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.springframework.stereotype.Component;

/** Creates, loads, changes and drops the Iceberg tables of all tenants. Thread-safe. */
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
    CatalogEntries.Entry entry = entries.entry(tenant, index);
    String location = entry.metadataLocation();
    if (location == null) {
      return Optional.empty();
    }
    TableState table = latest.getIfPresent(identifier);
    if (table == null || !table.metadataLocation().equals(location)) {
      table = new TableState(tenant, TableMetadataParser.read(warehouse, location), entry.fence());
      latest.put(identifier, table);
    }
    return Optional.of(table);
  }

  /** How far the lane of a name belongs to tables that were deleted. */
  public Frontier fence(TenantId tenant, IndexId index) {
    return entries.entry(tenant, index).fence();
  }

  /** Creates a table, or returns false if there is one of that name. */
  public boolean create(TenantId tenant, IndexConfig config) {
    IndexId index = config.indexId();
    if (entries.entry(tenant, index).metadataLocation() != null) {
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
          .map(table -> table.location().endsWith(directory))
          .orElseThrow(
              () ->
                  new SiglakeException(
                      ErrorCode.UNAVAILABLE,
                      "Cannot create the table \"%s\": %s".formatted(index, e.getMessage()),
                      e));
    }
  }

  /**
   * Replaces the config of exactly this state of a table.
   *
   * @return the table with the new config, or nothing if another commit came first
   */
  public Optional<TableState> replaceConfig(TableState seen, IndexConfig config) {
    TableMetadata next = seen.withConfig(config);
    Optional<TableOperations> operations =
        operations(seen)
            .filter(
                table -> table.current().metadataFileLocation().equals(seen.metadataLocation()));
    try {
      operations.ifPresent(table -> table.commit(table.current(), next));
      return operations.map(committed -> new TableState(seen.tenant(), next, seen.frontier()));
    } catch (CommitFailedException e) {
      return Optional.empty();
    } catch (RuntimeException e) {
      ConfigVersion ours = TableState.configVersion(next);
      return Optional.of(
          load(seen.tenant(), config.indexId())
              .filter(table -> table.configVersion().equals(ours) && table.config().equals(config))
              .orElseThrow(
                  () ->
                      new SiglakeException(
                          ErrorCode.UNAVAILABLE,
                          "The catalog did not confirm the change. Get the index to see if it applied.",
                          e)));
    }
  }

  /**
   * Takes exactly this state of a table out of the catalog, and leaves its files.
   *
   * @param fence no later table of the name will take the rows behind it
   * @return false if another commit came first
   */
  public boolean drop(TableState seen, Frontier fence) {
    return entries.remove(seen.tenant(), seen.config().indexId(), seen.metadataLocation(), fence);
  }

  /**
   * Fences off rows that have no table. Returns false if they have one by now, or another fence.
   */
  public boolean advanceFence(Lane lane, Frontier from, Frontier to) {
    return entries.advanceFence(lane.tenant(), lane.index(), from, to);
  }

  /** The WAL that feeds these tables, if any process has begun to write one. */
  public Optional<String> walIdentity() {
    return entries.walIdentity();
  }

  public void setWalIdentity(String identity) {
    entries.setWalIdentity(identity);
  }

  public DataFileWriter newDataFileWriter(TableState table) {
    return new DataFileWriter(table.fileLayout(), warehouse, table.location() + "/data");
  }

  /**
   * Commits an append that was prepared against a state of the table. If this throws, nothing was
   * committed.
   */
  public CommitOutcome append(TableState seen, Append append) {
    Optional<TableOperations> catalog = operations(seen);
    if (catalog.isEmpty()) {
      return new CommitOutcome.LostRace("the index was deleted");
    }
    GuardedOperations operations = new GuardedOperations(catalog.get(), seen, append);
    AppendFiles snapshot = new BaseTable(operations, seen.location(), report -> {}).newAppend();
    append.files().forEach(snapshot::appendFile);
    append.summary().forEach(snapshot::set);
    try {
      snapshot.commit();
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

  /** A new way to commit to whichever table has the name now. */
  private Optional<TableOperations> operations(TableState seen) {
    TableIdentifier identifier = CatalogEntries.identifier(seen.tenant(), seen.config().indexId());
    try {
      return Optional.of(
          ((HasTableOperations) entries.iceberg().loadTable(identifier)).operations());
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }
}
