package org.siglake.freshness;

import java.io.IOException;
import java.util.List;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.storage.Pin;
import org.siglake.table.LostRows;
import org.siglake.table.TableState;
import org.siglake.wal.Backlog;
import org.siglake.wal.Segment;
import org.siglake.wal.cleanup.SegmentHolds;
import org.siglake.wal.dedup.DedupCache;

/** The uncommitted rows that the queries of this process can see. Thread-safe. */
@RoleComponent(Roles.QUERY)
record WalBuffer(
    WalAccess access,
    DedupCache keys,
    SegmentHolds holds,
    MappedBatches batches,
    FreshnessSettings limits,
    BufferMetrics metrics) {

  /** The rows of a lane that a query sees, and what it should know of those that it does not. */
  record Pinned(SegmentRows rows, Completeness completeness) {}

  Pin hold(SegmentRows rows) {
    return holds.hold(rows.segments());
  }

  boolean isCommitted(SegmentRows rows) {
    return rows.segments().stream()
        .allMatch(segment -> access.wal().isCommitted(segment.lane(), segment.id()));
  }

  /** The part of a backlog that a table does not have, or none of it if that is past a limit. */
  Pinned pin(TableState table, Backlog backlog) throws IOException {
    Pinned read = read(table, backlog);
    Completeness recorded = new Completeness(List.of(), table.losses(), List.of());
    return new Pinned(read.rows(), read.completeness().plus(recorded).plus(access.unseen(table)));
  }

  private Pinned read(TableState table, Backlog backlog) throws IOException {
    long committed = backlog.sealed().stream().filter(table.frontier()::hasPassed).count();
    metrics.excludedSegments.increment((double) committed);
    // The sealed ones are counted before any is opened.
    if (isOver(backlog.sealed().size() - committed, limits.maxSegments())) {
      return refuseForSegments(table);
    }
    Backlog.Pending pending = backlog.ahead(table.frontier());
    if (isOver(pending.segments().size(), limits.maxSegments())) {
      return refuseForSegments(table);
    }
    if (isOver(rows(table, pending.segments()).bytes(), limits.maxBytes().toBytes())) {
      metrics.refusedForBytes.increment();
      return refuse(table, limits.maxBytes().toBytes() + " bytes (--buffer-delta-max-bytes)");
    }

    SegmentRows rows = rows(table, keys.markRepeats(pending.segments(), table.frontier()));
    metrics.rows.set(rows.maxRowCount());
    metrics.used.increment(rows.maxRowCount() > 0 ? 1 : 0);
    return new Pinned(
        rows,
        new Completeness(
            List.copyOf(pending.obstacles().values()),
            pending.damaged().stream().flatMap(segment -> LostRows.in(segment).stream()).toList(),
            List.of()));
  }

  private SegmentRows rows(TableState table, List<Segment> segments) {
    return new SegmentRows(table, segments, batches, metrics);
  }

  private Pinned refuseForSegments(TableState table) {
    metrics.refusedForSegments.increment();
    return refuse(table, limits.maxSegments() + " WAL segments (--buffer-delta-max-segments)");
  }

  private Pinned refuse(TableState table, String limit) {
    metrics.rows.set(0);
    String reason =
        "The uncommitted rows of \"%s\" cannot be read until more are committed: they fill more than %s."
            .formatted(table.id(), limit);
    return new Pinned(rows(table, List.of()), Completeness.gap(reason));
  }

  private static boolean isOver(long amount, long limit) {
    return limit > 0 && amount > limit;
  }
}
