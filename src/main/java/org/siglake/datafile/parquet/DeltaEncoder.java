package org.siglake.datafile.parquet;

import org.apache.lucene.util.BitUtil;
import org.apache.parquet.bytes.BytesUtils;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.column.ColumnValues;

/**
 * Writes a page of mostly rising numbers in Parquet's {@code DELTA_BINARY_PACKED}, with each gap as
 * it is and in whole bytes. Logs have few different gaps, which zstd then finds; packed as tightly
 * as Parquet's own writer does, they take twice the room.
 *
 * @param from the first row
 * @param to just past the last
 */
record DeltaEncoder(ColumnValues times, int from, int to) {
  private static final int MINIBLOCK = 32;
  private static final int MINIBLOCKS = 4;
  private static final int BLOCK = MINIBLOCK * MINIBLOCKS;

  void appendTo(ByteBuilder page) {
    long first = times.number(from);
    page.appendVarint(BLOCK)
        .appendVarint(MINIBLOCKS)
        .appendVarint((long) to - from)
        .appendVarint(BitUtil.zigZagEncode(first));
    for (int block = from + 1; block < to; block += BLOCK) {
      // The least gap, which every other is added to, and then the width of each miniblock.
      long least = leastGap(block);
      int widths = page.appendVarint(BitUtil.zigZagEncode(least)).length();
      page.appendInt(0);
      for (int i = 0; i < MINIBLOCKS && block + i * MINIBLOCK < to; i++) {
        int bytes = appendMiniblock(block + i * MINIBLOCK, least, page);
        page.array()[widths + i] = (byte) (bytes * Byte.SIZE);
      }
    }
  }

  /** It is 0 unless a number falls, so that equal gaps are the same bytes in every block. */
  private long leastGap(int block) {
    long least = 0;
    for (int row = block; row < block + BLOCK; row++) {
      least = Math.min(least, gapBefore(row));
    }
    return least;
  }

  /** Returns the bytes that each gap took. */
  private int appendMiniblock(int first, long least, ByteBuilder page) {
    long bits = 0;
    for (int row = first; row < first + MINIBLOCK; row++) {
      bits |= gapBefore(row) - least;
    }
    int bytes = BytesUtils.paddedByteCountFromBits(Long.SIZE - Long.numberOfLeadingZeros(bits));
    for (int row = first; row < first + MINIBLOCK; row++) {
      int start = page.length();
      page.appendLong(gapBefore(row) - least).setLength(start + bytes);
    }
    return bytes;
  }

  private long gapBefore(int row) {
    return row < to ? times.number(row) - times.number(row - 1) : 0;
  }
}
