package org.siglake.freshness;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.MappedRows;
import org.siglake.mapping.MappingSettings;
import org.siglake.platform.MemoryBudget;
import org.siglake.table.TableState;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Backlog;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.Wal;
import org.siglake.wal.WalWriter;

/** The uncommitted rows that the queries of this process can see. Thread-safe. */
public final class WalBuffer {
  private final Wal wal;
  private final @Nullable WalWriter localWriter;
  private final FreshnessSettings settings;
  private final MappedBatches batches;

  private final BufferLimits limits;
  private final BufferMetrics metrics;

  /** The rows of a lane that a query sees, and what it should know of those that it does not. */
  record Pinned(SegmentRows rows, List<String> warnings) {}

  /** The rows of a segment's frames up to a position. The caller closes them. */
  public record Copy(MappedRows rows, long end) {}

  /** With a writer of this process, its active segments are visible too. */
  public WalBuffer(
      Wal wal,
      @Nullable WalWriter localWriter,
      FreshnessSettings settings,
      MappingSettings mapping,
      MemoryBudget memory,
      BufferAllocator allocator,
      BufferLimits limits,
      MeterRegistry registry) {
    this.limits = limits;
    this.metrics = new BufferMetrics(registry);
    this.wal = wal;
    this.localWriter = localWriter;
    this.settings = settings;
    this.batches = new MappedBatches(wal, mapping, allocator, memory.bufferCacheBytes());
  }

  /** The batch that starts at a frame of a segment, if queries have it and it has no rejects. */
  public Optional<Copy> copyIfMapped(
      TableState table, Segment segment, long start, BufferAllocator allocator) {
    return batches
        .find(table, segment, start)
        .filter(batch -> !batch.hasRejects())
        .map(
            batch ->
                new Copy(
                    new MappedRows(batch.rows().toArrow(allocator), List.of(), batch.misfits()),
                    batch.end()));
  }

  void onAppend(Consumer<Lane> listener) {
    if (localWriter != null) {
      localWriter.onAppend(listener);
    }
  }

  MappedBatches batches() {
    return batches;
  }

  List<Lane> lanes(TenantId tenant) throws IOException {
    return settings.readsWal() ? wal.lanes(tenant) : List.of();
  }

  Backlog backlog(Lane lane) throws IOException {
    if (!settings.readsWal()) {
      return wal.emptyBacklog(lane);
    }
    return localWriter == null ? wal.sealedBacklog(lane) : localWriter.backlog(lane);
  }

  /** The part of a backlog that a table does not have, or none of it if that is past a limit. */
  Pinned pin(TableState table, Backlog backlog) throws IOException {
    long committed = backlog.sealed().stream().filter(table.frontier()::hasPassed).count();
    metrics.excludedSegments.increment((double) committed);
    // The sealed ones are counted before any is opened.
    if (isOver(backlog.sealed().size() - committed, limits.maxSegments())) {
      return refuseForSegments(table);
    }
    Backlog.Pending pending = backlog.ahead(table.frontier());
    SegmentRows rows = new SegmentRows(table, pending.segments(), batches, metrics);
    if (isOver(pending.segments().size(), limits.maxSegments())) {
      return refuseForSegments(table);
    }
    if (isOver(rows.bytes(), limits.maxBytes().toBytes())) {
      metrics.refusedForBytes.increment();
      return refuse(table, limits.maxBytes().toBytes() + " bytes (--buffer-delta-max-bytes)");
    }

    metrics.rows.set(rows.maxRowCount());
    metrics.used.increment(rows.maxRowCount() > 0 ? 1 : 0);
    return new Pinned(rows, warnings(pending));
  }

  private static List<String> warnings(Backlog.Pending pending) {
    List<String> warnings = new ArrayList<>();
    pending.obstacles().values().forEach(problem -> warnings.add("Rows are left out. " + problem));
    for (Segment segment : pending.damaged()) {
      warnings.add(
          "Rows are left out. WAL segment %s of %s is damaged: %s."
              .formatted(segment.id(), segment.lane(), requireNonNull(segment.salvage()).loss()));
    }
    return warnings;
  }

  private Pinned refuseForSegments(TableState table) {
    metrics.refusedForSegments.increment();
    return refuse(table, limits.maxSegments() + " WAL segments (--buffer-delta-max-segments)");
  }

  private Pinned refuse(TableState table, String limit) {
    metrics.rows.set(0);
    String warning =
        "The uncommitted rows of \"%s\" are left out until they are committed: they fill more than %s."
            .formatted(table.id(), limit);
    return new Pinned(new SegmentRows(table, List.of(), batches, metrics), List.of(warning));
  }

  private static boolean isOver(long amount, long limit) {
    return limit > 0 && amount > limit;
  }
}
