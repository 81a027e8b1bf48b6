package org.siglake.ingest;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.SlowClients;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.MemoryBudget.HeapShare;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.storage.Pin;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.cleanup.DiskFloor;
import org.siglake.wal.dedup.DeduplicatingWriter;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.write.AppendReceipt;
import org.siglake.wal.write.Urgency;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes requests' rows into the WAL, and waits for as much as their commit mode asks. Thread-safe.
 */
@RoleComponent(Roles.INGEST)
public final class IngestService {
  private static final Logger LOG = LoggerFactory.getLogger(IngestService.class);
  private static final Duration COMMIT_POLL = Duration.ofMillis(10);

  private final Wal wal;
  private final DeduplicatingWriter writer;
  private final DiskFloor floor;
  private final IngestSettings settings;
  private final IngestMemory memory;
  private final Backlogs backlogs;
  private final RowListener tail;
  private final Clock clock;
  private final Counter acceptedRows;
  private final Counter repeatedRows;

  /**
   * What became of a request's rows, which are all in the WAL.
   *
   * @param repeats for each lane, the documents that were left out for their ids, numbered from 0
   * @param warning why {@code force} did not see the commit
   */
  public record Stored(Map<Lane, BitSet> repeats, Optional<String> warning) {
    public boolean isRepeat(Lane lane, int document) {
      BitSet documents = repeats.get(lane);
      return documents != null && documents.get(document);
    }
  }

  IngestService(
      Wal wal,
      DeduplicatingWriter writer,
      DiskFloor floor,
      IngestSettings settings,
      MemoryBudget budget,
      SlowClients slowClients,
      RowListener tail,
      Clock clock,
      MeterRegistry registry) {
    this.wal = wal;
    this.writer = writer;
    this.floor = floor;
    this.settings = settings;
    this.memory = new IngestMemory(budget.bytesFor(HeapShare.INGEST), slowClients);
    this.backlogs = new Backlogs(wal, floor, settings, budget, clock);
    this.tail = tail;
    this.clock = clock;
    this.acceptedRows = registry.counter("siglake.ingest.rows");
    this.repeatedRows = registry.counter("siglake.ingest.repeated.rows");
    registry.gauge("siglake.ingest.memory.bytes", memory, IngestMemory::used);
  }

  public PendingRows begin(TenantId tenant) {
    return new PendingRows(memory, tenant, EventTime.toNanos(clock.instant()));
  }

  /**
   * Writes a request's rows, or refuses the whole request: some shippers drop the rows of an item
   * that is refused alone. Every lane is checked first, so only a failing disk leaves a part
   * stored.
   */
  public Stored store(PendingRows rows, CommitMode mode) {
    Map<Lane, BitSet> repeats = new HashMap<>();
    Map<Lane, Set<SegmentId>> segments = new HashMap<>();
    try {
      for (Lane lane : rows.frames().keySet()) {
        backlogs.keepPace(lane);
      }
      List<AppendReceipt> receipts = new ArrayList<>();
      Pin room = admit(rows);
      try (room) {
        for (Lane lane : rows.frames().keySet()) {
          DeduplicatingWriter.Appended appended = append(rows, lane, mode);
          appended.receipt().ifPresent(receipts::add);
          repeats.put(lane, appended.repeats());
          segments.put(lane, appended.segments());
        }
      }
      for (AppendReceipt receipt : mode == CommitMode.AUTO ? List.<AppendReceipt>of() : receipts) {
        receipt.sync().await();
      }
    } catch (IOException e) {
      throw refusal(rows.tenant(), e);
    }
    rows.close();
    return new Stored(
        repeats, mode == CommitMode.FORCE ? awaitCommits(segments) : Optional.empty());
  }

  private Pin admit(PendingRows rows) throws IOException {
    Map<IndexId, Long> bytes = new LinkedHashMap<>();
    for (Map.Entry<Lane, List<FramePayload>> lane : rows.frames().entrySet()) {
      bytes.put(
          lane.getKey().index(),
          lane.getValue().stream().mapToLong(FramePayload::plainBytes).sum());
      if (rows.key().isPresent()) {
        rows.key().get().requireSameBody(writer, lane.getKey(), rows.arrivalNanos());
      }
    }
    Pin room = floor.admit(bytes.values().stream().mapToLong(Long::longValue).sum());
    try {
      backlogs.admit(rows.tenant(), bytes);
      return room;
    } catch (IOException | RuntimeException e) {
      room.close();
      throw e;
    }
  }

  private DeduplicatingWriter.Appended append(PendingRows rows, Lane lane, CommitMode mode)
      throws IOException {
    List<FramePayload> frames = requireNonNull(rows.frames().get(lane));
    DeduplicatingWriter.Appended appended =
        writer.append(
            lane,
            rows.key().map(key -> key.mark(frames, rows.arrivalNanos())).orElse(frames),
            mode == CommitMode.FORCE ? Urgency.URGENT : Urgency.BATCHED,
            fresh -> tail.publish(lane, fresh));
    acceptedRows.increment(appended.rows());
    repeatedRows.increment(FramePayload.count(frames) - appended.rows());
    return appended;
  }

  /** Watches the WAL, since the compactor may be another process. */
  private Optional<String> awaitCommits(Map<Lane, Set<SegmentId>> segments) {
    long deadline = System.nanoTime() + settings.forceTimeout().toNanos();
    for (Map.Entry<Lane, Set<SegmentId>> entry : segments.entrySet()) {
      Lane lane = entry.getKey();
      while (!entry.getValue().stream().allMatch(id -> wal.isCommitted(lane, id))) {
        if (System.nanoTime() - deadline > 0) {
          return Optional.of(
              ("The rows for \"%s\" are safe in the WAL, so do not send them again, but were not"
                      + " committed within %d s. Check that the index exists and a compactor runs.")
                  .formatted(lane.index(), settings.forceTimeout().toSeconds()));
        }
        LockSupport.parkNanos(COMMIT_POLL.toNanos());
      }
    }
    return Optional.empty();
  }

  private static SiglakeException refusal(TenantId tenant, IOException cause) {
    LOG.warn("Cannot write to the WAL of {}: {}", tenant, cause.toString());
    return ErrorCode.UNAVAILABLE.error(
        cause, "Cannot write to the WAL: %s. Try again.", cause.getMessage());
  }
}
