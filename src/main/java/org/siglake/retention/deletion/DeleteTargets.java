package org.siglake.retention.deletion;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.UUID;
import org.siglake.catalog.IndexManagement;
import org.siglake.catalog.Indexes;
import org.siglake.catalog.WalBinding;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.freshness.StoredTable;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.IndexPattern;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.sql.RowFinder;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Backlog;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;

/** Finds the tables that a request names, and checks it against each. Thread-safe. */
@RoleComponent(Roles.QUERY)
record DeleteTargets(
    Indexes indexes,
    Tables tables,
    Wal wal,
    WalBinding binding,
    TableFiles files,
    RowFinder finder,
    Clock clock) {

  /**
   * A task that is not stored yet.
   *
   * @param fence the rows that were acknowledged before it
   */
  record Target(DeleteTask task, TableState table, Frontier fence) {}

  /** One at least, in name order. It throws unless the request fits them all. */
  List<Target> of(TenantId tenant, DeleteRequest request) throws IOException {
    binding.require();
    Map<TableState, Frontier> fences = new LinkedHashMap<>();
    for (IndexId name : names(tenant, request)) {
      Backlog backlog = wal.wholeBacklog(new Lane(tenant, name));
      Optional<TableState> table = indexes.resolve(backlog);
      if (table.isPresent()) {
        fences.put(table.get(), backlog.skip(Frontier.START));
      } else if (backlog.reachesBeyond(tables.fence(backlog.lane()))) {
        throw (request.pattern().isPresent() ? ErrorCode.CONFLICT : ErrorCode.NOT_FOUND)
            .error(
                "There is no index \"%s\", but rows wait for it, which a task would miss. Create the"
                    + " index first, or discard them all with DELETE /api/v1/indexes/%1$s.",
                name);
      }
    }
    if (fences.isEmpty()) {
      throw IndexManagement.notFound(request.indexId());
    }
    String id = UUID.randomUUID().toString();
    Instant now = clock.instant();
    List<Target> targets = new ArrayList<>();
    fences.forEach(
        (table, fence) -> {
          String taskId = request.pattern().isPresent() ? id + "-" + targets.size() : id;
          DeleteTask task = request.toTask(taskId, table, now);
          check(table, task);
          targets.add(new Target(task, table, fence));
        });
    return targets;
  }

  /** Unlike a query's, a task's pattern never matches a built-in table. */
  private List<IndexId> names(TenantId tenant, DeleteRequest request) throws IOException {
    Optional<IndexPattern> pattern = request.pattern();
    if (pattern.isEmpty()) {
      return List.of(new IndexId(request.indexId()));
    }
    SortedSet<IndexId> names = indexes.tableNames(tenant);
    wal.lanes(tenant).forEach(lane -> names.add(lane.index()));
    return names.stream().filter(name -> !name.isBuiltIn() && pattern.get().matches(name)).toList();
  }

  private void check(TableState table, DeleteTask task) {
    try {
      finder.check(new StoredTable(table, List.of(), files), task.filter());
    } catch (SiglakeException e) {
      throw task.pattern() == null
          ? e
          : e.code().error(e, "In \"%s\": %s", table.id(), e.getMessage());
    }
  }
}
