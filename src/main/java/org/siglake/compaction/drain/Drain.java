package org.siglake.compaction.drain;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.siglake.catalog.Indexes;
import org.siglake.catalog.Rejects;
import org.siglake.compaction.drain.BatchPlanner.Batch;
import org.siglake.mapping.MappingSettings;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.LostRows;
import org.siglake.table.MappedAlready;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.Append;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.DataFileJson;
import org.siglake.wal.Backlog;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.Wal;
import org.siglake.wal.dedup.DedupCache;
import org.siglake.wal.format.Salvage;
import org.siglake.wal.format.SegmentId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves sealed segments into their tables, one batch and one commit at a time. Any number of drains
 * may work on one lane: the commit's watermark check lets only one of them take a segment.
 * Thread-safe.
 */
@RoleComponent(Roles.COMPACTOR)
final class Drain {
  private static final Logger LOG = LoggerFactory.getLogger(Drain.class);
  private static final String CONSUMED_SEGMENTS = "siglake.consumed_segments";

  /** A watermark, so that of two drains that could hold copies of one row only one commits. */
  private static final String KEYED_COMMITS = "keyed";

  private final Wal wal;
  private final DedupCache keys;
  private final Indexes indexes;
  private final Tables tables;
  private final TableWriter tableWriter;
  private final MappingSettings mapping;
  private final Optional<MappedAlready> queried;
  private final DrainMetrics metrics;
  private final Rejects rejects;
  private final PendingDeletes deletes;
  private final Set<Lane> unresolved = ConcurrentHashMap.newKeySet();

  /** Which batches to commit. */
  enum Scope {
    /** Those that are large, old or urgent enough. */
    DUE,
    ALL
  }

  Drain(
      Wal wal,
      DedupCache keys,
      Indexes indexes,
      Tables tables,
      TableWriter tableWriter,
      Rejects rejects,
      PendingDeletes deletes,
      MappingSettings mapping,
      Optional<MappedAlready> queried,
      DrainMetrics metrics) {
    this.queried = queried;
    this.wal = wal;
    this.keys = keys;
    this.indexes = indexes;
    this.tables = tables;
    this.tableWriter = tableWriter;
    this.mapping = mapping;
    this.metrics = metrics;
    this.rejects = rejects;
    this.deletes = deletes;
  }

  /**
   * Commits the lane's next batch, if there is one.
   *
   * @return whether the lane may have more
   */
  boolean step(Lane lane, Scope scope, BatchPlanner planner) throws IOException {
    Backlog backlog = wal.sealedBacklog(lane);
    if (backlog.isEmpty()) {
      planner.release(lane);
      return false;
    }
    Optional<TableState> table = indexes.resolve(backlog);
    if (table.isEmpty()) {
      noteUnresolved(backlog);
      return false;
    }
    unresolved.remove(lane);
    wal.markResolved(lane);
    settle(backlog, table.get());
    TableState pinned = deletes.pinDrained(table.get());
    Batch batch = planner.next(backlog, pinned);
    // Later rows wait while a delete task does.
    boolean hurried = scope == Scope.ALL || PendingDeletes.limit(pinned).isPresent();
    if (batch.segments().isEmpty() || !(hurried || planner.isDue(lane, batch.segments()))) {
      return false;
    }
    for (Segment segment : batch.segments()) {
      if (segment.salvage() != null) {
        wal.damaged().setAside(segment);
      }
    }
    commit(pinned, batch, planner.slices(batch), planner.limits());
    planner.noteCommit(lane);
    // The next step settles this commit, as it would one that a rival or a dead process had made.
    return true;
  }

  /** Segments are marked last, since a lane is visited only while it has one that is not. */
  private void settle(Backlog backlog, TableState table) throws IOException {
    rejects.forward(table);
    markPassed(backlog, table.frontier());
  }

  private void markPassed(Backlog backlog, Frontier frontier) throws IOException {
    for (SegmentId id : backlog.sealed()) {
      if (frontier.hasPassed(id)) {
        wal.markCommitted(backlog.lane(), id);
      }
    }
  }

  private void noteUnresolved(Backlog backlog) throws IOException {
    Lane lane = backlog.lane();
    Frontier fence = tables.fence(lane);
    markPassed(backlog, fence);
    if (!backlog.reachesBeyond(fence)) {
      // The fence was drawn within an active segment, which took no more rows. It can go whole.
      Frontier past = fence.past(backlog.sealed());
      if (!past.equals(fence) && tables.advanceFence(lane, fence, past)) {
        markPassed(backlog, past);
      }
    } else {
      long waiting = backlog.sealed().stream().filter(id -> !fence.hasPassed(id)).count();
      metrics.unresolved.increment((double) waiting);
      wal.markUnresolved(lane);
      if (unresolved.add(lane)) {
        LOG.warn("Rows for {} wait in the WAL: create that index, or a template for it.", lane);
      }
    }
  }

  private void commit(TableState table, Batch batch, int slices, BatchWriter.Limits limits)
      throws IOException {
    Supplier<TableState> rejectedTable = Suppliers.memoize(() -> rejects.table(table.tenant()));

    AtomicReference<BatchWriter.Written> result = new AtomicReference<>();
    try (SlicedBatch writer =
        new SlicedBatch(
            keys.markRepeats(batch.segments(), table.frontier()),
            slices,
            () ->
                new BatchWriter(
                    wal,
                    tableWriter,
                    table,
                    rejectedTable,
                    mapping,
                    queried,
                    limits.sharedBy(slices)))) {
      CommitOutcome.Attempt<IOException> attempt =
          () -> {
            result.set(writer.write());
            return tableWriter.append(
                table, append(table, rejectedTable, batch, requireNonNull(result.get())));
          };
      if (CommitOutcome.of(attempt, writer::discard).hasApplied()) {
        BatchWriter.Written written = requireNonNull(result.get());
        metrics.committed(written.files(), written.rejectedFiles(), written.misfits());
        batch.whole().forEach(this::reportDamage);
      }
    } catch (BatchWriter.SegmentFault fault) {
      requireNewDamage(fault);
    }
  }

  /**
   * The next batch passes over damage that a second reading shows too. Anything else is tried
   * again.
   */
  private void requireNewDamage(BatchWriter.SegmentFault fault) throws IOException {
    Segment met = fault.segment;
    Salvage found = wal.describe(met.lane(), met.id()).map(Segment::salvage).orElse(null);
    if (found == null || found.equals(met.salvage())) {
      throw fault;
    }
  }

  private void reportDamage(Segment committed) {
    Salvage salvage = committed.salvage();
    if (salvage != null) {
      metrics.damaged.increment();
      LOG.error(
          "A damaged WAL segment is set aside as {}: {}. What was intact is committed.",
          wal.damaged().path(committed.lane(), committed.id()),
          salvage.loss());
    }
  }

  private static Append append(
      TableState table,
      Supplier<TableState> rejectedTable,
      Batch batch,
      BatchWriter.Written written) {
    Map<String, Long> watermarks = new HashMap<>();
    List<Segment> whole = batch.whole();
    for (Segment segment : whole) {
      watermarks.merge(segment.id().writer().value(), segment.id().number(), Math::max);
    }
    if (batch.segments().stream().anyMatch(segment -> segment.summary().keyed())) {
      watermarks.put(KEYED_COMMITS, table.watermark(KEYED_COMMITS) + 1);
    }
    List<LostRows> losses =
        batch.segments().stream().flatMap(segment -> LostRows.in(segment).stream()).toList();
    Map<String, String> properties = new HashMap<>(LostRows.properties(losses));
    if (!batch.cut().isEmpty()) {
      watermarks.put(TableState.CUTS, table.watermark(TableState.CUTS) + 1);
      Frontier cuts = table.frontier().pastWritten(batch.cut()).withinSegments();
      properties.put(TableState.CUT_POSITIONS, cuts.toString());
    }
    if (!written.rejectedFiles().isEmpty()) {
      watermarks.put(Rejects.SOURCE, table.watermark(Rejects.SOURCE) + 1);
      properties.put(
          Rejects.FILES, DataFileJson.write(rejectedTable.get(), written.rejectedFiles()));
    }
    String consumed =
        whole.stream().map(segment -> segment.id().fileName()).collect(Collectors.joining(","));
    return new Append(written.files(), watermarks, properties, Map.of(CONSUMED_SEGMENTS, consumed));
  }
}
