package org.siglake.wal.dedup;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.siglake.mapping.frame.DedupKey;
import org.siglake.mapping.frame.FrameKeys;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.wal.KeyedFrame;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.write.AppendReceipt;
import org.siglake.wal.write.Urgency;
import org.siglake.wal.write.WalWriter;

/**
 * Appends rows unless their keys show that the lane has them. It knows the rows of this process and
 * of the writers that had ended when it first met the lane. Thread-safe.
 */
public record DeduplicatingWriter(Wal wal, WalWriter writer, DedupCache known) {

  /**
   * What became of one lane's part of a request.
   *
   * @param rows how many were new
   * @param receipt for those, if any were
   * @param repeats the documents that were left out for their ids, numbered from 0
   * @param segments those that hold the rows, new or not
   */
  public record Appended(
      int rows, Optional<AppendReceipt> receipt, BitSet repeats, Set<SegmentId> segments) {}

  /** Whether a lane has taken a key within the window. */
  public boolean has(Lane lane, DedupKey key, long arrivalNanos) throws IOException {
    return known.with(lane, keys -> new Search(lane, keys).isStored(key, arrivalNanos));
  }

  /**
   * Writes all the new rows to one segment, or none of them. The others are synced on return.
   *
   * @param beforeWriting is shown the new rows
   */
  public Appended append(
      Lane lane,
      List<FramePayload> frames,
      Urgency urgency,
      Consumer<List<FramePayload>> beforeWriting)
      throws IOException {
    if (frames.stream().allMatch(frame -> frame.keys().isEmpty())) {
      beforeWriting.accept(frames);
      AppendReceipt receipt = writer.append(lane, frames, urgency);
      return new Appended(
          FramePayload.count(frames),
          Optional.of(receipt),
          new BitSet(),
          Set.of(receipt.segment()));
    }
    return known.with(
        lane,
        keys -> {
          Search search = new Search(lane, keys);
          List<FramePayload> fresh = search.newRows(frames);
          if (fresh.isEmpty()) {
            return new Appended(0, Optional.empty(), search.repeats, search.segments);
          }
          beforeWriting.accept(fresh);
          AppendReceipt receipt = writer.append(lane, fresh, urgency);
          keys.add(receipt, fresh);
          search.segments.add(receipt.segment());
          return new Appended(
              FramePayload.count(fresh), Optional.of(receipt), search.repeats, search.segments);
        });
  }

  /** Looks one request's keys up, under the lane's monitor. */
  private final class Search {
    private final Lane lane;
    private final LaneKeys keys;
    private final FrameVerifier stored;
    private final Set<DedupKey> inRequest = new HashSet<>();
    private final BitSet repeats = new BitSet();
    private final Set<SegmentId> segments = new HashSet<>();

    Search(Lane lane, LaneKeys keys) throws IOException {
      this.lane = lane;
      this.keys = keys;
      this.stored = new FrameVerifier(wal, lane);
      keys.readFor(writer);
    }

    List<FramePayload> newRows(List<FramePayload> frames) throws IOException {
      List<FramePayload> fresh = new ArrayList<>();
      int first = 0;
      for (FramePayload frame : frames) {
        if (!isRepeatedWhole(frame.keys())) {
          BitSet rows = repeatedRows(frame.keys());
          int offset = first;
          rows.stream().forEach(row -> repeats.set(offset + row));
          frame.without(rows).ifPresent(fresh::add);
        }
        first += frame.count();
      }
      return fresh;
    }

    private boolean isRepeatedWhole(FrameKeys frame) throws IOException {
      for (int index = 0; index < frame.size(); index++) {
        if (frame.row(index) == FrameKeys.ALL_ROWS && isKnown(frame, index)) {
          return true;
        }
      }
      return false;
    }

    private BitSet repeatedRows(FrameKeys frame) throws IOException {
      BitSet rows = new BitSet();
      // A document has two keys, and those of a repeat count for nothing.
      for (int first = 0; first < frame.size() && frame.row(first) >= 0; first += 2) {
        if (isKnown(frame, first) || isKnown(frame, first + 1)) {
          rows.set(frame.row(first));
        } else {
          inRequest.add(frame.key(first));
          inRequest.add(frame.key(first + 1));
        }
      }
      return rows;
    }

    private boolean isKnown(FrameKeys frame, int index) throws IOException {
      DedupKey key = frame.key(index);
      return frame.isDecisive(index)
          && (inRequest.contains(key) || isStored(key, frame.arrivalNanos()));
    }

    boolean isStored(DedupKey key, long arrivalNanos) throws IOException {
      for (KeyedFrame.Place place : keys.holders(key, arrivalNanos)) {
        if (!stored.isForgotten(place)
            && (writer.syncIfActive(lane, place.segment(), place.position())
                || stored.has(place))) {
          segments.add(place.segment());
          return true;
        }
      }
      return false;
    }
  }
}
