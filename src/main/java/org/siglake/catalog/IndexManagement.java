package org.siglake.catalog;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.ConfigUpdates;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Backlog;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;

/** What users do to their indexes: create, change and delete them. Thread-safe. */
@RoleComponent(Roles.QUERY)
public record IndexManagement(
    Tables tables,
    TableEdits edits,
    Wal wal,
    WalBinding binding,
    Rejects rejects,
    DroppedIndexes dropped) {
  /** Each lost race is somebody else's progress, so only a table under siege gets this far. */
  private static final int MAX_ATTEMPTS = 100;

  public void create(TenantId tenant, IndexConfig config) {
    refuseBuiltIn(config.indexId());
    if (!tables.create(tenant, config)) {
      throw ErrorCode.ALREADY_EXISTS.error("The index \"%s\" exists already.", config.indexId());
    }
  }

  List<IndexConfig> list(TenantId tenant) {
    return tables.list(tenant).stream()
        .filter(id -> !id.isBuiltIn())
        .flatMap(id -> tables.load(tenant, id).stream())
        .map(TableState::config)
        .toList();
  }

  TableState get(TenantId tenant, IndexId id) {
    BuiltInTables.find(id).ifPresent(config -> tables.create(tenant, config));
    return tables.load(tenant, id).orElseThrow(() -> notFound(id.value()));
  }

  /** Each attempt checks the condition and the rules against the very metadata that it replaces. */
  TableState update(
      TenantId tenant, IndexId id, UnaryOperator<IndexConfig> change, IfMatch condition) {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      TableState current = get(tenant, id);
      condition.check(current);
      IndexConfig config = change.apply(current.config());
      if (current.config().equals(config)) {
        return current;
      }
      ConfigUpdates.check(current.config().docMapping(), config.docMapping());
      Optional<TableState> updated = edits.replaceConfig(current, config);
      if (updated.isPresent()) {
        return updated.get();
      }
    }
    throw Tables.contended(id);
  }

  /**
   * Deletes an index, and fences off the rows that the WAL has for it. Its files stay for the
   * grace. For a name that has rows waiting and no index, it discards those.
   */
  public void delete(TenantId tenant, IndexId id, IfMatch condition) throws IOException {
    refuseBuiltIn(id);
    binding.require();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Backlog backlog = wal.wholeBacklog(new Lane(tenant, id));
      Optional<TableState> table = tables.load(tenant, id);
      if (table.isPresent() ? drop(table.get(), backlog, condition) : discard(backlog, condition)) {
        return;
      }
    }
    throw Tables.contended(id);
  }

  private boolean drop(TableState table, Backlog backlog, IfMatch condition) throws IOException {
    condition.check(table);
    rejects.forward(table);
    // The record first: once the catalog's entry is gone, nothing else names the files.
    dropped.record(table, DroppedIndexes.Reclaim.MANUAL);
    Frontier fence = backlog.skip(table.frontier());
    wal.forgetKeys(table.lane(), fence);
    return tables.drop(table, fence);
  }

  private boolean discard(Backlog backlog, IfMatch condition) throws IOException {
    Lane lane = backlog.lane();
    Frontier fence = tables.fence(lane);
    if (!condition.equals(IfMatch.NONE) || !backlog.reachesBeyond(fence)) {
      throw notFound(lane.index().value());
    }
    Frontier next = backlog.skip(fence);
    wal.forgetKeys(lane, next);
    return tables.advanceFence(lane, fence, next);
  }

  public static SiglakeException notFound(String id) {
    return ErrorCode.NOT_FOUND.error("There is no index \"%s\".", id);
  }

  private static void refuseBuiltIn(IndexId id) {
    if (id.isBuiltIn()) {
      throw SiglakeException.invalid(
          "index_id \"%1$s\" is the name of a built-in table, not of an index. To limit how long it"
              + " keeps rows, PUT a retention to /api/v1/indexes/%1$s.",
          id);
    }
  }
}
