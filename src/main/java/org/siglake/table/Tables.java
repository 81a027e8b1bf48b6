package org.siglake.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.util.ThreadPools;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TableId;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.springframework.stereotype.Component;

/**
 * Creates, loads and drops the Iceberg tables of all tenants. {@link TableEdits} changes their
 * metadata, and {@code TableWriter} their files. Thread-safe.
 */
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
    // Each commit touches this class, which cannot be initialized once the JVM is exiting.
    ThreadPools.getWorkerPool();
  }

  /** The error for a change that has lost one race after another. */
  public static SiglakeException contended(IndexId index) {
    return ErrorCode.CONTENDED.error(
        "Other commits to \"%s\" keep coming first. Try again.", index);
  }

  /** The tenants that have a table, in name order. */
  public List<TenantId> tenants() {
    return entries.tenants();
  }

  public List<IndexId> list(TenantId tenant) {
    return entries.list(tenant);
  }

  /** The {@link TableState#metadataLocation} of every table of every tenant, by one statement. */
  public Map<TableId, String> versions() {
    return entries.versions();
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

  public Optional<TableState> load(TableId name) {
    return load(name.tenant(), name.index());
  }

  /** How far the lane of a name belongs to tables that were deleted. */
  public Frontier fence(Lane lane) {
    return entries.entry(lane.tenant(), lane.index()).fence();
  }

  /** How far a lane's rows are done with, whether or not it has a table. */
  public Frontier frontier(Lane lane) {
    // The fence last, as it takes over from a table that is deleted meanwhile.
    return load(lane.table()).map(TableState::frontier).orElseGet(() -> fence(lane));
  }

  /** Creates a table, or returns false if there is one of that name. */
  public boolean create(TenantId tenant, IndexConfig config) {
    return create(tenant, config, Map.of());
  }

  /** As {@link #create}, for an index that nobody has asked for by name. */
  public boolean createFromTemplate(TenantId tenant, IndexConfig config) {
    return create(tenant, config, Map.of(TableState.FROM_TEMPLATE, "true"));
  }

  private boolean create(TenantId tenant, IndexConfig config, Map<String, String> properties) {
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
          .withProperties(properties)
          .create();
      return true;
    } catch (IOException | RuntimeException e) {
      // A rival may have won, or our own entry may stand although the call failed.
      return load(tenant, index)
          .map(table -> table.location().endsWith(directory))
          .orElseThrow(
              () ->
                  ErrorCode.UNAVAILABLE.error(
                      e, "Cannot create the table \"%s\": %s", index, e.getMessage()));
    }
  }

  /**
   * Takes exactly this state of a table out of the catalog, and leaves its files.
   *
   * @param fence no later table of the name will take the rows behind it
   * @return false if another commit came first
   */
  public boolean drop(TableState seen, Frontier fence) {
    return entries.remove(seen.tenant(), seen.id(), seen.metadataLocation(), fence);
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

  /** A new way to commit to whichever table has the name now. */
  public Optional<TableOperations> operations(TableState seen) {
    TableIdentifier identifier = CatalogEntries.identifier(seen.tenant(), seen.id());
    try {
      TableOperations operations =
          ((HasTableOperations) entries.iceberg().loadTable(identifier)).operations();
      ClockSkew.repair(operations);
      return Optional.of(operations);
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }
}
