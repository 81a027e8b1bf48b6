package org.siglake.wal.dedup;

import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.function.Predicate;
import org.apache.commons.io.function.IORunnable;
import org.siglake.mapping.frame.DedupKey;
import org.siglake.mapping.frame.FrameKeys;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.wal.Frontier;
import org.siglake.wal.KeyedFrame;
import org.siglake.wal.KeyedFrame.Place;
import org.siglake.wal.Lane;
import org.siglake.wal.LaneFiles;
import org.siglake.wal.ReleasedSegments;
import org.siglake.wal.Segment;
import org.siglake.wal.UnreadableSegmentException;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentFormat;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.WriterId;
import org.siglake.wal.write.AppendReceipt;
import org.siglake.wal.write.WalWriter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The keys that one process knows of one lane, and the frames that share some. Not thread-safe:
 * whoever uses it holds its monitor.
 */
final class LaneKeys {
  private static final Logger LOG = LoggerFactory.getLogger(LaneKeys.class);

  private final Wal wal;
  private final Lane lane;
  private final long windowNanos;
  private final long maxWeight;
  private final Counter forgottenEarly;
  private final KeyTable table = new KeyTable();

  /** For each frame, the other frames that have keys of its rows, and which rows those are. */
  private final Map<Place, Map<Place, BitSet>> rivals = new HashMap<>();

  private Frontier read = Frontier.START;
  private boolean readForIngest;
  private long newestNanos;
  private volatile long weight;

  LaneKeys(Wal wal, Lane lane, Duration window, long maxWeight, Counter forgottenEarly) {
    this.wal = wal;
    this.lane = lane;
    this.windowNanos = window.toNanos();
    this.maxWeight = maxWeight;
    this.forgottenEarly = forgottenEarly;
  }

  /** Safe without the monitor. */
  long weight() {
    return weight;
  }

  void forgetOldest() {
    trim(weight * 3 / 4);
    weight = table.weight();
  }

  /** The frames that have a key, of those that arrived within the window around a moment. */
  List<Place> holders(DedupKey key, long arrivalNanos) {
    List<Place> holders = new ArrayList<>();
    table.find(
        key,
        (frame, index) -> {
          if (isNear(frame.place(), arrivalNanos)) {
            holders.add(frame.place());
          }
        });
    return holders;
  }

  Map<Place, Map<Place, BitSet>> rivals() {
    return rivals;
  }

  /** Whether it has the keys of all that is behind a frontier, and of some segments. */
  boolean hasRead(Frontier frontier, List<Segment> segments) {
    return read.orLater(frontier).equals(read)
        && segments.stream()
            .allMatch(it -> !it.summary().keyed() || read.hasPassed(it.id(), it.end() - 1));
  }

  /**
   * Reads, once, the keys of a writer's own segments and of those of the writers that have ended.
   */
  void readFor(WalWriter writer) throws IOException {
    if (!readForIngest) {
      List<WriterId> live = wal.writersWithLockFiles();
      catchUp(
          id -> id.equals(writer.id()) || !live.contains(id),
          writer.activeSegment(lane).stream().toList());
      readForIngest = true;
    }
  }

  /**
   * Reads the keys that it lacks of the chosen writers, and of some segments that may be active.
   */
  void catchUp(Predicate<WriterId> writers, List<Segment> wanted) throws IOException {
    Frontier before = read;
    SortedSet<SegmentId> present = sealedSegments(before);
    ReleasedSegments released = new ReleasedSegments(wal, lane);
    List<ReleasedSegments.Run> runs = released.runs();
    for (ReleasedSegments.Run run : runs) {
      if (writers.test(run.last().writer()) && !before.hasPassed(run.last())) {
        add(released.frames(run), before);
      }
    }
    List<SegmentId> fresh =
        present.stream().filter(id -> writers.test(id.writer()) && !before.hasPassed(id)).toList();
    List<Segment> segments = new ArrayList<>();
    for (SegmentId id : fresh) {
      readOrFindReleased(id, before, () -> wal.describe(lane, id).ifPresent(segments::add));
    }
    wanted.stream()
        .filter(segment -> !present.contains(segment.id()) && !before.hasPassed(segment.id()))
        .forEach(segments::add);
    segments.sort(Comparator.comparing(segment -> segment.summary().created()));
    for (Segment segment : segments) {
      readOrFindReleased(
          segment.id(), before, () -> add(KeyedFrame.of(wal, before.ahead(segment)), before));
    }

    List<SegmentId> gone = runs.stream().map(ReleasedSegments.Run::last).toList();
    read =
        before
            .past(gone.stream().filter(id -> writers.test(id.writer())).toList())
            .past(fresh)
            .pastWritten(wanted);
    Frontier done = Frontier.START.past(gone);
    rivals.keySet().removeIf(it -> done.hasPassed(it.segment()) && !present.contains(it.segment()));
  }

  /** Notes that it has all there is to have behind a frontier. */
  void markRead(Frontier frontier) {
    read = read.orLater(frontier);
  }

  /** Adds frames that this process has just written. */
  void add(AppendReceipt receipt, List<FramePayload> frames) {
    long position = receipt.position();
    for (FramePayload frame : frames) {
      if (!frame.keys().isEmpty()) {
        add(new KeyedFrame(receipt.segment(), position, frame.keys()));
      }
      position += SegmentFormat.length(frame);
    }
    read = read.upTo(receipt.segment(), position);
  }

  /** A listing may miss a segment that is sealed while it runs, and yet show the next. */
  private SortedSet<SegmentId> sealedSegments(Frontier known) throws IOException {
    SortedSet<SegmentId> ids = new LaneFiles(wal, lane).segments();
    for (SegmentId listed : List.copyOf(ids)) {
      SegmentId id = listed.predecessor();
      while (!known.hasPassed(id) && !ids.contains(id) && wal.has(lane, id)) {
        ids.add(id);
        id = id.predecessor();
      }
    }
    return ids;
  }

  /** Clean-up may delete a segment at any time, but only once it has kept the keys. */
  private void readOrFindReleased(SegmentId id, Frontier known, IORunnable reading)
      throws IOException {
    try {
      reading.run();
    } catch (UnreadableSegmentException gone) {
      ReleasedSegments released = new ReleasedSegments(wal, lane);
      for (ReleasedSegments.Run run : released.runs()) {
        if (run.spans(id)) {
          add(
              released.frames(run).stream().filter(it -> it.place().segment().equals(id)).toList(),
              known);
        }
      }
    } catch (IOException e) {
      if (!wal.isCommitted(lane, id)) {
        throw e;
      }
      LOG.warn("Cannot read the keys of segment {} of {}: {}", id, lane, e.toString());
    }
  }

  private void add(List<KeyedFrame> frames, Frontier known) {
    frames.stream()
        .filter(frame -> !known.hasPassed(frame.place().segment(), frame.place().position()))
        .forEach(this::add);
  }

  private void add(KeyedFrame frame) {
    Place place = frame.place();
    for (int i = 0; i < frame.keys().size(); i++) {
      int index = i;
      table.find(
          frame.keys().key(index),
          (other, otherIndex) -> {
            if (!other.place().equals(place) && isNear(other.place(), place.arrivalNanos())) {
              noteRival(frame, index, other, otherIndex);
              noteRival(other, otherIndex, frame, index);
            }
          });
    }
    newestNanos = place.arrivalNanos();
    if (!table.hasRoomFor(frame)) {
      trim(maxWeight);
    }
    table.add(frame);
    weight = table.weight();
  }

  private void trim(long toWeight) {
    long earliestNanos = newestNanos - windowNanos;
    forgottenEarly.increment((double) table.trim(earliestNanos, toWeight));
    rivals
        .keySet()
        .removeIf(it -> it.arrivalNanos() < earliestNanos && wal.isCommitted(lane, it.segment()));
  }

  /** A key that a rival only remembers says nothing against the rows that came before it. */
  private void noteRival(KeyedFrame frame, int index, KeyedFrame rival, int rivalIndex) {
    if (frame.keys().isDecisive(index)
        && (rival.keys().isDecisive(rivalIndex) || rival.place().cameBefore(frame.place()))) {
      int row = frame.keys().row(index);
      BitSet rows =
          rivals
              .computeIfAbsent(frame.place(), key -> new HashMap<>())
              .computeIfAbsent(rival.place(), key -> new BitSet());
      if (row == FrameKeys.ALL_ROWS) {
        rows.set(0, FramePayload.BATCH_ROWS);
      } else {
        rows.set(row);
      }
    }
  }

  private boolean isNear(Place place, long arrivalNanos) {
    return Math.abs(place.arrivalNanos() - arrivalNanos) < windowNanos;
  }
}
