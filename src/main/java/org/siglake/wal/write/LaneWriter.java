package org.siglake.wal.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.storage.Disk;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.SequenceCounter;
import org.siglake.wal.Wal;
import org.siglake.wal.WalSettings;
import org.siglake.wal.format.SegmentFormat;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.format.SegmentSummary;
import org.siglake.wal.format.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends to one lane. Thread-safe, with no thread and no open file of its own.
 *
 * <p>Appends go on while a sync runs, and the next sync covers them all: that is the group commit.
 * Whoever needs both locks takes {@code syncLock} first.
 */
final class LaneWriter {
  private static final Logger LOG = LoggerFactory.getLogger(LaneWriter.class);

  private final Wal wal;
  private final Disk disk;
  private final Lane lane;
  private final WriterId writer;
  private final SequenceCounter seqs;
  private final WalSettings settings;
  private final Clock clock;
  private final Consumer<Lane> onSeal;

  private final Object syncLock = new Object();
  private final Object writeLock = new Object();
  private volatile @Nullable ActiveSegment active;
  private long nextNumber = 1;
  private boolean closed;

  LaneWriter(
      Wal wal,
      Lane lane,
      WriterId writer,
      SequenceCounter seqs,
      WalSettings settings,
      Clock clock,
      Consumer<Lane> onSeal) {
    this.wal = wal;
    this.disk = wal.disk();
    this.lane = lane;
    this.writer = writer;
    this.seqs = seqs;
    this.settings = settings;
    this.clock = clock;
    this.onSeal = onSeal;
  }

  /** Writes all the frames to one segment, or none of them. */
  AppendReceipt append(List<FramePayload> frames, Urgency urgency) throws IOException {
    List<ByteBuffer> chunks = new ArrayList<>();
    long seq = seqs.take(FramePayload.count(frames));
    for (FramePayload frame : frames) {
      chunks.addAll(SegmentFormat.frame(frame, seq));
      seq += frame.count();
    }
    while (true) {
      sealIfDue();
      synchronized (writeLock) {
        if (closed) {
          throw new IOException("the server is shutting down");
        }
        ActiveSegment segment = active;
        if (segment == null) {
          segment = startSegment();
        }
        if (!isFinished(segment)) {
          return write(segment, frames, chunks, urgency);
        }
      }
    }
  }

  /** The rows written so far to the active segment, if it has any. */
  Optional<Segment> activeSegment() {
    return Optional.ofNullable(active)
        .map(segment -> new Segment(lane, segment.id, segment.written))
        .filter(segment -> segment.summary().rows() > 0);
  }

  /** Syncs a frame, and returns true, if it is in the active segment. */
  boolean syncIfActive(SegmentId id, long position) throws IOException {
    ActiveSegment segment = active;
    boolean written =
        segment != null && segment.id.equals(id) && position < segment.written.length();
    if (written) {
      awaitSync(requireNonNull(segment), position + 1);
    }
    return written;
  }

  void sealIfDue() throws IOException {
    ActiveSegment segment = active;
    if (segment != null
        && (isFinished(segment)
            || segment.written.isOlderThan(settings.maxAge(), clock.instant()))) {
      seal(segment);
    }
  }

  void close() throws IOException {
    ActiveSegment segment;
    synchronized (writeLock) {
      closed = true;
      segment = active;
    }
    if (segment != null) {
      seal(segment);
    }
  }

  private ActiveSegment startSegment() throws IOException {
    SegmentId id = new SegmentId(writer, nextNumber);
    // Clean-up removes a lane that has no segment, and another writer may not have synced it anew.
    if (!wal.has(lane, id.predecessor())) {
      wal.createLane(lane);
    }
    ActiveSegment segment =
        new ActiveSegment(id, wal.path(lane, SegmentStage.ACTIVE, id), clock.instant());
    active = segment;
    return segment;
  }

  private AppendReceipt write(
      ActiveSegment segment, List<FramePayload> frames, List<ByteBuffer> chunks, Urgency urgency)
      throws IOException {
    SegmentSummary summary = segment.written;
    long position = summary.length();
    if (summary.rows() == 0) {
      chunks.add(0, SegmentFormat.header(summary));
      position = 0;
    }
    try {
      if (position == 0) {
        restoreLane();
      }
      disk.write(segment.path, position, chunks.toArray(ByteBuffer[]::new));
    } catch (IOException e) {
      segment.torn = true;
      throw e;
    }
    long start = summary.length();
    for (FramePayload frame : frames) {
      summary = summary.plus(frame, SegmentFormat.length(frame));
    }
    segment.written = urgency == Urgency.URGENT ? summary.asUrgent() : summary;
    long end = summary.length();
    return new AppendReceipt(lane, segment.id, start, () -> awaitSync(segment, end));
  }

  private void awaitSync(ActiveSegment segment, long end) throws IOException {
    if (segment.synced.length() >= end) {
      return;
    }
    synchronized (syncLock) {
      if (segment.synced.length() < end && segment.syncFailure == null) {
        try {
          if (isFinished(segment)) {
            seal(segment);
          } else {
            sync(segment);
          }
        } catch (IOException e) {
          if (segment.synced.length() < end) {
            discardUnsynced(segment, e);
          } else {
            LOG.warn("Cannot seal {} yet; its rows are safe: {}", segment.path, e.toString());
          }
        }
      }
      if (segment.synced.length() < end) {
        IOException cause = requireNonNull(segment.syncFailure);
        throw new IOException(cause.getMessage(), cause);
      }
    }
  }

  private void sync(ActiveSegment segment) throws IOException {
    SegmentSummary target = segment.written;
    try {
      disk.sync(segment.path);
      if (segment.synced.rows() == 0) {
        disk.syncDirectory(wal.directory(lane, SegmentStage.ACTIVE));
      }
    } catch (IOException e) {
      // The kernel may have dropped the pages and would call a second sync a success.
      discardUnsynced(segment, e);
      throw e;
    }
    segment.synced = target;
  }

  private void discardUnsynced(ActiveSegment segment, IOException cause) {
    synchronized (writeLock) {
      segment.syncFailure = cause;
      segment.written = segment.synced;
      segment.torn = true;
    }
  }

  private void seal(ActiveSegment segment) throws IOException {
    synchronized (syncLock) {
      synchronized (writeLock) {
        if (active != segment) {
          return;
        }
        // One that is empty is sealed too. Its number cannot be given to other rows, since a reader
        // or a deletion may have noted a position in those that were withdrawn.
        if (segment.torn) {
          restoreLane();
          disk.truncate(segment.path, segment.written.length());
        }
        segment.sealing = true;
        disk.write(segment.path, 0, SegmentFormat.header(segment.written));
        sync(segment);
        wal.move(lane, segment.id, SegmentStage.ACTIVE, SegmentStage.SEALED);
        nextNumber++;
        active = null;
      }
    }
    onSeal.accept(lane);
  }

  /** Until the segment's file is in it, clean-up may take the directory away. */
  private void restoreLane() throws IOException {
    if (!Files.isDirectory(wal.directory(lane, SegmentStage.ACTIVE))) {
      wal.createLane(lane);
    }
  }

  /** Whether the segment takes no more rows. */
  private boolean isFinished(ActiveSegment segment) {
    SegmentSummary summary = segment.written;
    return segment.torn
        || segment.sealing
        || summary.urgent()
        || summary.rows() >= settings.maxEvents()
        || (summary.rows() > 0 && summary.plainLength() >= settings.maxBytes().toBytes());
  }

  private static final class ActiveSegment {
    final SegmentId id;
    final Path path;
    volatile SegmentSummary written;
    volatile SegmentSummary synced;

    /** The file may hold refused bytes past what is written. Nothing may follow them. */
    volatile boolean torn;

    volatile boolean sealing;
    volatile @Nullable IOException syncFailure;

    ActiveSegment(SegmentId id, Path path, Instant created) {
      this.id = id;
      this.path = path;
      this.written = SegmentSummary.empty(created);
      this.synced = written;
    }
  }
}
