package org.siglake.json;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.Bytes;

/**
 * Knows the JSON objects again that a reader has met before. A shipper repeats a pod's metadata
 * byte for byte with each line, so one comparison can stand for reading it. Not thread-safe.
 *
 * <p>Where an object ends is not known beforehand, so it cannot be hashed. A look-up starts from
 * its first bytes, and goes on from the place where it differs from the object that it finds.
 *
 * @param <T> what the reader has learnt of an object
 */
public final class RepeatedObjects<T> {
  private static final int MIN_BYTES = 64;
  private static final int MAX_BYTES = 8 * 1024;
  private static final int MAX_TOTAL_BYTES = 4 * 1024 * 1024;
  private static final int MAX_STEPS = 8;
  private static final int SLOTS = 8192;
  private static final long MIXER = 0x9e3779b97f4a7c15L;

  /** So many are passed over at first, so that a short input costs nothing. */
  private static final int WARM_UP = 16;

  /** Once so many more have been kept than met again, only one in {@link #WARM_UP} is. */
  private static final int PATIENCE = 1024;

  private final List<@Nullable Known<T>> slots = new ArrayList<>();
  private int size;
  private int totalBytes;
  private long credit = PATIENCE;
  private long offers;

  /** An object as it was written. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Known<T>(byte[] bytes, T learnt) {}

  /** The object that starts at a position, if it has been kept and ends within a limit. */
  public @Nullable Known<T> find(byte[] json, int start, int limit) {
    int slot = size == 0 ? -1 : slot(json, start, limit);
    Known<T> known = slot < 0 ? null : slots.get(slot);
    credit += known == null ? 0 : 1;
    return known;
  }

  /** Tells of a whole object that was not found. The supplier is asked only if it is kept. */
  public void offer(byte[] json, int start, int end, Supplier<T> learnt) {
    int length = end - start;
    if (length < MIN_BYTES
        || length > MAX_BYTES
        || ++offers < WARM_UP
        || (credit <= 0 && offers % WARM_UP != 0)) {
      return;
    }
    if (2 * size >= slots.size() || totalBytes > MAX_TOTAL_BYTES) {
      slots.clear();
      slots.addAll(Collections.nCopies(SLOTS, null));
      size = 0;
      totalBytes = 0;
    }
    int slot = slot(json, start, end);
    if (slot >= 0) {
      slots.set(slot, new Known<>(Arrays.copyOfRange(json, start, end), learnt.get()));
      size++;
      totalBytes += length;
      credit = Math.max(0, credit - 1);
    }
  }

  /** Where the object is, or else the free slot for it, or else -1. */
  private int slot(byte[] json, int start, int limit) {
    long hash = Bytes.word(json, start) * MIXER + Bytes.word(json, start + 2 * Long.BYTES);
    for (int step = 0; step < MAX_STEPS; step++) {
      hash *= MIXER;
      int slot = (int) (hash >>> Integer.SIZE) & (slots.size() - 1);
      Known<T> known = slots.get(slot);
      if (known == null) {
        return slot;
      }
      byte[] bytes = known.bytes();
      int differs =
          Arrays.mismatch(
              bytes, 0, bytes.length, json, start, Math.min(limit, start + bytes.length));
      if (differs < 0) {
        return slot;
      }
      hash ^= (hash >>> Integer.SIZE) + differs + Bytes.word(json, start + differs) * MIXER;
    }
    return -1;
  }

  /**
   * The position just past the value that starts here, which is read unless it is a known object.
   */
  static int endOfValue(RepeatedObjects<Boolean> known, byte[] json, int start, int end) {
    if (start >= end || json[start] != '{') {
      return JsonText.endOfValue(json, start, end);
    }
    Known<Boolean> object = known.find(json, start, end);
    if (object != null) {
      return start + object.bytes().length;
    }
    int stop = JsonText.endOfValue(json, start, end);
    // One that reaches the end may be cut short.
    if (stop < end) {
      known.offer(json, start, stop, () -> true);
    }
    return stop;
  }
}
