package org.siglake.datafile.parquet;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;
import org.siglake.bytes.ByteBuilder;

/** Writes small numbers in Parquet's mix of repeats and bit-packed runs. */
final class RleEncoder {
  private static final int GROUP = 8;

  /** The longest run that Parquet's own writer makes, and so that every reader has met. */
  private static final int RUN = 63 * GROUP;

  private RleEncoder() {}

  /** Appends the numbers between two offsets, none of which has more than so many bits. */
  static void append(int[] numbers, int from, int to, int bits, ByteBuilder page) {
    if (areEqual(numbers, from, to)) {
      appendRepeat(from < to ? numbers[from] : 0, to - from, bits, page);
      return;
    }
    for (int start = from; start < to; start += RUN) {
      int end = Math.min(to, start + RUN);
      int groups = (end - start + GROUP - 1) / GROUP;
      int runEnd = page.append(groups << 1 | 1).length() + groups * bits;
      pack(numbers, start, end, bits, page);
      while (page.length() < runEnd) {
        page.append(0);
      }
    }
  }

  static void appendRepeat(int number, int times, int bits, ByteBuilder page) {
    int start = page.appendVarint((long) times << 1).length();
    page.appendInt(number).setLength(start + BytesUtils.paddedByteCountFromBits(bits));
  }

  /** Appends the bits alone, the lowest first, and fills the last byte with zeros. */
  static void pack(int[] numbers, int from, int to, int bits, ByteBuilder page) {
    long waiting = 0;
    int waitingBits = 0;
    for (int i = from; i < to; i++) {
      waiting |= (long) numbers[i] << waitingBits;
      waitingBits += bits;
      if (waitingBits >= Integer.SIZE) {
        page.appendInt((int) waiting);
        waiting >>>= Integer.SIZE;
        waitingBits -= Integer.SIZE;
      }
    }
    int length = page.length() + BytesUtils.paddedByteCountFromBits(waitingBits);
    page.appendInt((int) waiting).setLength(length);
  }

  private static boolean areEqual(int[] numbers, int from, int to) {
    return from == to || Arrays.equals(numbers, from, to - 1, numbers, from + 1, to);
  }
}
