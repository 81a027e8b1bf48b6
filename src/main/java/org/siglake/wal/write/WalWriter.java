package org.siglake.wal.write;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.ActiveSegments;
import org.siglake.wal.Backlog;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.SequenceCounter;
import org.siglake.wal.Wal;
import org.siglake.wal.WalSettings;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This process's right to append to the WAL. It holds a lock of its own until it closes, which
 * tells every other process to leave its active segments alone. Thread-safe.
 */
public final class WalWriter implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(WalWriter.class);

  private final Wal wal;
  private final WalSettings settings;
  private final Clock clock;
  private final WriterId id;
  private final Closeable lock;
  private final ActiveSegments others;
  private final Map<Lane, LaneWriter> lanes = new ConcurrentHashMap<>();
  private final Map<TenantId, SequenceCounter> counters = new HashMap<>();
  private final List<Consumer<Lane>> sealListeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<Lane>> appendListeners = new CopyOnWriteArrayList<>();
  private boolean closed;

  private WalWriter(Wal wal, WalSettings settings, Clock clock, WriterId id, Closeable lock) {
    this.wal = wal;
    this.settings = settings;
    this.clock = clock;
    this.id = id;
    this.lock = lock;
    this.others = new ActiveSegments(wal);
  }

  public static WalWriter open(Wal wal, WalSettings settings, Clock clock) throws IOException {
    wal.createRoot();
    while (true) {
      WriterId id = WriterId.create(clock);
      Optional<Closeable> lock = wal.disk().tryLock(wal.lockFile(id));
      if (lock.isPresent()) {
        // Between its creation and its locking, another process may clear the file away as stale.
        if (Files.exists(wal.lockFile(id))) {
          return new WalWriter(wal, settings, clock, id, lock.get());
        }
        lock.get().close();
      }
    }
  }

  /** Writes all the frames, or none of them, to one segment of the lane. */
  public AppendReceipt append(Lane lane, List<FramePayload> frames, Urgency urgency)
      throws IOException {
    LaneWriter writer = lanes.get(lane);
    AppendReceipt receipt = (writer == null ? openLane(lane) : writer).append(frames, urgency);
    appendListeners.forEach(listener -> listener.accept(lane));
    return receipt;
  }

  /** A lane's sealed segments, and what this process and others have written to its active ones. */
  public Backlog backlog(Lane lane) throws IOException {
    return others.backlog(
        lane, writer -> !writer.equals(id), activeSegment(lane).stream().toList());
  }

  public WriterId id() {
    return id;
  }

  public Optional<Segment> activeSegment(Lane lane) {
    return Optional.ofNullable(lanes.get(lane)).flatMap(LaneWriter::activeSegment);
  }

  /** Syncs a frame, and returns true, if it is in one of this writer's active segments. */
  public boolean syncIfActive(Lane lane, SegmentId segment, long position) throws IOException {
    LaneWriter writer = lanes.get(lane);
    return writer != null && writer.syncIfActive(segment, position);
  }

  /** Asks to hear of each lane in which a segment is sealed. The listener must not block. */
  public void onSeal(Consumer<Lane> listener) {
    sealListeners.add(listener);
  }

  /** As {@link #onSeal}, for each lane that is written to. */
  public void onAppend(Consumer<Lane> listener) {
    appendListeners.add(listener);
  }

  /** Seals the segments that are old or full enough. */
  public void sealDue() {
    lanes.forEach((lane, writer) -> attempt(lane, writer::sealIfDue));
  }

  /** Seals every segment. One that cannot be sealed is left for recovery. */
  @Override
  public synchronized void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (lock) {
      lanes.forEach((lane, writer) -> attempt(lane, writer::close));
      wal.disk().delete(wal.lockFile(id));
    }
  }

  private synchronized LaneWriter openLane(Lane lane) throws IOException {
    if (closed) {
      throw new IOException("the server is shutting down");
    }
    SequenceCounter seqs =
        counters.computeIfAbsent(lane.tenant(), tenant -> new SequenceCounter(wal, tenant, clock));
    return lanes.computeIfAbsent(
        lane, key -> new LaneWriter(wal, key, id, seqs, settings, clock, this::announceSeal));
  }

  private void announceSeal(Lane lane) {
    sealListeners.forEach(listener -> listener.accept(lane));
  }

  private static void attempt(Lane lane, IORunnable sealing) {
    try {
      sealing.run();
    } catch (IOException e) {
      LOG.warn("Cannot seal the active segment of {}: {}", lane, e.toString());
    }
  }
}
