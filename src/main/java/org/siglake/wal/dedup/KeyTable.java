package org.siglake.wal.dedup;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.siglake.mapping.frame.DedupKey;
import org.siglake.wal.KeyedFrame;

/**
 * Finds the frames that have a key. It keeps each frame's keys as they are and points into them,
 * which takes a third of the memory of a map. Not thread-safe.
 */
final class KeyTable {
  /** What a unit of {@link #weight} takes of the heap, with room for the table to grow. */
  static final int BYTES_PER_WEIGHT = 46;

  /** What a frame weighs besides its keys. */
  private static final int FRAME_WEIGHT = 5;

  /** A sender may give all its documents one id, and each look-up would walk them all. */
  private static final int MAX_FRAMES_PER_KEY = 8;

  private static final int MIN_SLOTS = 16;

  private List<KeyedFrame> frames = new ArrayList<>();

  /** Open addressing. A slot is 0, or a frame's number from 1 and the index of one of its keys. */
  private long[] slots = new long[MIN_SLOTS];

  private long keys;

  /** Gives the frames that have a key, each with its index among the frame's keys. */
  void find(DedupKey key, ObjIntConsumer<KeyedFrame> holders) {
    for (int at = home(key); slots[at] != 0; at = next(at)) {
      if (holds(slots[at], key)) {
        holders.accept(frame(slots[at]), (int) slots[at]);
      }
    }
  }

  boolean hasRoomFor(KeyedFrame frame) {
    return 4 * (keys + frame.keys().size()) <= 3L * slots.length;
  }

  void add(KeyedFrame frame) {
    if (!hasRoomFor(frame)) {
      rebuild(frames, frame.keys().size());
    }
    frames.add(frame);
    keys += frame.keys().size();
    for (int index = 0; index < frame.keys().size(); index++) {
      insert(frame.keys().key(index), (long) frames.size() << Integer.SIZE | index);
    }
  }

  long weight() {
    return keys + (long) FRAME_WEIGHT * frames.size();
  }

  /**
   * Forgets the frames that arrived before a moment, and the oldest of the rest beyond a weight.
   *
   * @return how many keys of the rest it forgot
   */
  long trim(long earliestNanos, long maxWeight) {
    frames.sort(Comparator.comparing(KeyedFrame::place));
    long excess = weight() - maxWeight;
    long early = 0;
    int first = 0;
    for (KeyedFrame frame : frames) {
      boolean expired = frame.place().arrivalNanos() < earliestNanos;
      if (!expired && excess <= 0) {
        break;
      }
      excess -= frame.keys().size() + FRAME_WEIGHT;
      early += expired ? 0 : frame.keys().size();
      first++;
    }
    rebuild(frames.subList(first, frames.size()), 0);
    return early;
  }

  private void rebuild(List<KeyedFrame> kept, int moreKeys) {
    long wanted = kept.stream().mapToLong(frame -> frame.keys().size()).sum() + moreKeys;
    frames = new ArrayList<>();
    slots = new long[Math.toIntExact(2 * wanted + MIN_SLOTS)];
    keys = 0;
    kept.forEach(this::add);
  }

  private void insert(DedupKey key, long slot) {
    int oldest = -1;
    int holders = 0;
    int at = home(key);
    for (; slots[at] != 0; at = next(at)) {
      if (holds(slots[at], key)) {
        holders++;
        oldest = oldest < 0 || slots[at] < slots[oldest] ? at : oldest;
      }
    }
    slots[holders < MAX_FRAMES_PER_KEY ? at : oldest] = slot;
  }

  private boolean holds(long slot, DedupKey key) {
    return frame(slot).keys().key((int) slot).equals(key);
  }

  private KeyedFrame frame(long slot) {
    return frames.get((int) (slot >>> Integer.SIZE) - 1);
  }

  private int home(DedupKey key) {
    return Math.floorMod(key.high(), slots.length);
  }

  private int next(int at) {
    return at + 1 == slots.length ? 0 : at + 1;
  }
}
