package org.siglake.catalog;

import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/**
 * A tenant's tables by name: the built-in ones, which always exist, and its indexes. Thread-safe.
 */
@Component
public final class Indexes {
  private final Tables tables;

  public Indexes(Tables tables) {
    this.tables = tables;
  }

  /** The table of that name as it is now. A built-in one is created when it is first needed. */
  public Optional<TableState> find(TenantId tenant, IndexId id) {
    Optional<TableState> table = tables.load(tenant, id);
    Optional<IndexConfig> builtIn = BuiltInTables.find(id);
    if (table.isEmpty() && builtIn.isPresent()) {
      tables.create(tenant, builtIn.get());
      return tables.load(tenant, id);
    }
    return table;
  }

  /** The names of all the tenant's tables, in order. */
  public List<IndexId> tableNames(TenantId tenant) {
    SortedSet<IndexId> names = new TreeSet<>(tables.list(tenant));
    BuiltInTables.ALL.forEach(config -> names.add(config.indexId()));
    return List.copyOf(names);
  }

  public void create(TenantId tenant, IndexConfig config) {
    if (config.indexId().isBuiltIn()) {
      throw SiglakeException.invalid(
          "index_id \"%s\" is the name of a built-in table. Choose another."
              .formatted(config.indexId()));
    }
    if (!tables.create(tenant, config)) {
      throw new SiglakeException(
          ErrorCode.ALREADY_EXISTS, "The index \"%s\" exists already.".formatted(config.indexId()));
    }
  }

  List<IndexConfig> userIndexes(TenantId tenant) {
    return tables.list(tenant).stream()
        .flatMap(id -> userIndex(tenant, id).stream())
        .map(TableState::config)
        .toList();
  }

  Optional<TableState> userIndex(TenantId tenant, IndexId id) {
    return id.isBuiltIn() ? Optional.empty() : tables.load(tenant, id);
  }
}
