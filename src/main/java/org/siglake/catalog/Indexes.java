package org.siglake.catalog;

import java.io.IOException;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.table.SchemaMigrations;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.templates.Templates;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Backlog;
import org.siglake.wal.Lane;
import org.springframework.stereotype.Component;

/**
 * A tenant's tables by name: the built-in ones, which always exist, and its indexes. Thread-safe.
 */
@Component
public record Indexes(Tables tables, SchemaMigrations migrations, Templates templates) {

  /** The table of that name as it is now. A built-in one is created when it is first needed. */
  public Optional<TableState> find(TenantId tenant, IndexId id) {
    return migrations
        .loadMigrated(tenant, id)
        .or(() -> BuiltInTables.find(id).flatMap(config -> materialize(tenant, config)));
  }

  /** The table that a lane's rows belong in. If there is none, a template may make it now. */
  public Optional<TableState> resolve(Backlog backlog) throws IOException {
    Lane lane = backlog.lane();
    Optional<TableState> table = find(lane.tenant(), lane.index());
    // The rows of a deleted index must not bring it back.
    if (table.isPresent() || !backlog.reachesBeyond(tables.fence(lane))) {
      return table;
    }
    return templates
        .configFor(lane.tenant(), lane.index())
        .flatMap(config -> materialize(lane.tenant(), config));
  }

  /** The names of all the tenant's tables, in order. */
  public SortedSet<IndexId> tableNames(TenantId tenant) {
    SortedSet<IndexId> names = new TreeSet<>(tables.list(tenant));
    BuiltInTables.ALL.forEach(config -> names.add(config.indexId()));
    return names;
  }

  /** Whoever wins a race to create the table, it is there afterwards. */
  private Optional<TableState> materialize(TenantId tenant, IndexConfig config) {
    if (config.indexId().isBuiltIn()) {
      tables.create(tenant, config);
    } else {
      tables.createFromTemplate(tenant, config);
    }
    return migrations.loadMigrated(tenant, config.indexId());
  }
}
