package org.siglake.retention.deletion;

import com.google.common.collect.Comparators;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.siglake.audit.OpenQueries;
import org.siglake.catalog.Indexes;
import org.siglake.catalog.Rejects;
import org.siglake.catalog.WalBinding;
import org.siglake.mapping.IndexId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.retention.RetentionSettings;
import org.siglake.table.TableState;
import org.siglake.table.commit.PendingDelete;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.tenancy.TenantId;
import org.siglake.upkeep.TableJob;
import org.siglake.wal.Backlog;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;

/** Tells when a table has all the rows that a delete task covers. Thread-safe. */
@RoleComponent(Roles.COMPACTOR)
record DeleteFences(
    PendingDeletes pending,
    DeleteTaskStore store,
    Indexes indexes,
    Rejects rejects,
    Wal wal,
    WalBinding binding,
    OpenQueries openQueries,
    RetentionSettings settings,
    Clock clock) {

  /** Pins the tasks that are ready to run, and returns the table as it is then. */
  TableState pinReady(TableState table) throws IOException {
    binding.require();
    IndexId index = table.id();
    if (!index.isSystemTable()) {
      return pending.pinDrained(table);
    }
    List<PendingDelete> waiting = PendingDeletes.unpinned(table);
    if (waiting.isEmpty()) {
      return table;
    }
    Instant complete =
        index.equals(IndexId.QUERY_AUDIT)
            ? auditIsComplete(table.tenant())
            : forwardRejects(table.tenant());
    List<PendingDelete> ready = new ArrayList<>();
    for (PendingDelete task : waiting) {
      if (store
          .read(table.tenant(), task.taskId())
          .filter(stored -> stored.createdAt().isAfter(complete))
          .isEmpty()) {
        ready.add(task);
      }
    }
    return pending.pin(table, ready);
  }

  /** A time such that every query that arrived before it is in {@code query_audit}. */
  Instant auditIsComplete(TenantId tenant) {
    Instant flushed = clock.instant().minus(settings.auditDelay());
    return Comparators.min(flushed, openQueries.oldest(tenant).orElse(flushed));
  }

  /** Whether the drain has yet to take the rest of a segment whose copy holds rows of the task. */
  boolean dividesDamagedSegment(TableState table, PendingDelete task) throws IOException {
    List<SegmentId> setAside = wal.damaged().list(table.lane());
    Frontier cuts = task.frontier().withinSegments();
    return !setAside.isEmpty()
        && wal.wholeBacklog(table.lane()).ahead(table.frontier()).committable().stream()
            .map(Segment::id)
            .filter(id -> cuts.writers().contains(id.writer()) && cuts.next(id.writer()).equals(id))
            .anyMatch(setAside::contains);
  }

  /** Why some of a task's rows have not reached the table, if that is so. */
  Optional<String> missedRows(TableState table, PendingDelete task) throws IOException {
    Frontier fence = task.frontier();
    return wal.wholeBacklog(table.lane()).ahead(table.frontier()).obstacles().keySet().stream()
        .filter(fence::hasPassed)
        .findFirst()
        .map(
            ("The table's rows are deleted, but WAL segment %s is unreadable, and it and its"
                    + " writer's later ones may hold more. Make the task again once they are committed.")
                ::formatted);
  }

  /** Returns a time such that the rejects among all that arrived before it are in their table. */
  private Instant forwardRejects(TenantId tenant) throws IOException {
    Instant complete = TableJob.NEVER;
    for (Lane lane : wal.lanes(tenant)) {
      Backlog backlog = wal.wholeBacklog(lane);
      Optional<TableState> table = backlog.isEmpty() ? Optional.empty() : indexes.resolve(backlog);
      if (table.isPresent()) {
        rejects.forward(table.get());
        for (Segment segment : backlog.ahead(table.get().frontier()).committable()) {
          complete = Comparators.min(complete, segment.summary().created());
        }
      }
    }
    return complete;
  }
}
