package org.siglake.datafile.column;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;

/** Gives each different value the next number, from 0. Not thread-safe. */
public final class DictionaryBuilder {
  private static final int FIRST_SLOTS = 256;

  /**
   * A shorter value is its own key, with its length above it. A longer one has a hash, and this
   * above it.
   */
  private static final long HASHED = 0xffL << 56;

  /** Unknown to whoever chooses the values, so that they cannot be made to collide. */
  private final long mixer = ThreadLocalRandom.current().nextLong() | 1;

  private final ByteBuilder bytes = new ByteBuilder();

  /** For each value, its key, and after a leading zero, where its bytes end. */
  private long[] keys = new long[FIRST_SLOTS / 2];

  private int[] ends = new int[FIRST_SLOTS / 2 + 1];

  /** One more than a value's number, or zero. At most half are taken. */
  private int[] slots = new int[FIRST_SLOTS];

  private int size;

  /** The number of the value between two offsets. */
  public int of(byte[] source, int start, int end) {
    return lookUp(source, start, end, Integer.MAX_VALUE);
  }

  /** The same, but a new value is added only if all then take at most so many bytes. Else -1. */
  public int lookUp(byte[] source, int start, int end, int maxBytes) {
    long key = key(source, start, end);
    int mask = slots.length - 1;
    for (int slot = home(key, mask); ; slot = (slot + 1) & mask) {
      int number = slots[slot] - 1;
      if (number < 0) {
        return end - start > maxBytes - totalBytes() ? -1 : add(slot, key, source, start, end);
      }
      if (keys[number] == key
          && (key >= 0 || Arrays.equals(bytes(), start(number), end(number), source, start, end))) {
        return number;
      }
    }
  }

  public int size() {
    return size;
  }

  /** The values end to end, valid until the next is added. */
  public byte[] bytes() {
    return bytes.array();
  }

  public int start(int number) {
    return ends[number];
  }

  public int end(int number) {
    return ends[number + 1];
  }

  public int totalBytes() {
    return bytes.length();
  }

  private long key(byte[] source, int start, int end) {
    int length = end - start;
    if (length < Long.BYTES) {
      return (Bytes.word(source, start) & ~(-1L << (Byte.SIZE * length))) | (long) length << 56;
    }
    long hash = length;
    int at = start;
    for (; at < end - 4 * Long.BYTES; at += 4 * Long.BYTES) {
      hash =
          mix(hash)
              + mixPair(source, at)
              + Long.rotateLeft(mixPair(source, at + 2 * Long.BYTES), 1);
    }
    for (; at < end - Long.BYTES; at += Long.BYTES) {
      hash = mix(hash ^ Bytes.word(source, at));
    }
    return mix(hash ^ Bytes.word(source, end - Long.BYTES)) | HASHED;
  }

  private long mixPair(byte[] source, int at) {
    long first = Bytes.word(source, at) ^ mixer;
    long second = Bytes.word(source, at + Long.BYTES) + mixer;
    return first * second ^ Math.multiplyHigh(first, second);
  }

  private long mix(long value) {
    return value * mixer ^ Math.multiplyHigh(value, mixer);
  }

  private int home(long key, int mask) {
    return (int) (mix(key) >>> 20) & mask;
  }

  private int add(int slot, long key, byte[] source, int start, int end) {
    keys[size] = key;
    size++;
    ends[size] = bytes.append(source, start, end).length();
    slots[slot] = size;
    if (size == keys.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    keys = Arrays.copyOf(keys, 2 * size);
    ends = Arrays.copyOf(ends, 2 * size + 1);
    slots = new int[4 * size];
    int mask = slots.length - 1;
    for (int number = 0; number < size; number++) {
      int slot = home(keys[number], mask);
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = number + 1;
    }
  }
}
