package org.siglake.datafile.accelerator;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.siglake.datafile.parquet.RangeReader;

/**
 * Tells whether some token of a row group may contain a fragment of text. It is one compressed
 * {@linkplain ChecksummedBlocks piece} of 65,536 bits, with a bit set for each three bytes within a
 * token. Not thread-safe.
 */
public final class TrigramFilter implements Cacheable {
  public static final String KIND = "trigrams.v2";

  /** It has only the tokens that the column's {@link PatternIndex} leaves out. */
  public static final String VARIABLES_KIND = "variable-trigrams.v1";

  public static final String KIND_V1 = "trigrams.v1";
  public static final int LENGTH = 3;

  private static final int GOLDEN_RATIO = 0x9e3779b1;

  private static final int WORDS = (1 << Short.SIZE) / Long.SIZE;

  private final long[] bits;

  TrigramFilter() {
    this(new long[0]);
  }

  private TrigramFilter(long[] bits) {
    this.bits = Arrays.copyOf(bits, WORDS);
  }

  public static TrigramFilter read(Accelerator trigrams, RangeReader file) throws IOException {
    return new TrigramFilter(
        BitSet.valueOf(ChecksummedBlocks.decompress(trigrams.read(0, file))).toLongArray());
  }

  @Override
  public int weight() {
    return Long.BYTES * WORDS + 128;
  }

  void add(byte[] token, int length) {
    int window = 0;
    for (int at = 0; at < length; at++) {
      window = window << Byte.SIZE | (token[at] & 0xff);
      if (at >= LENGTH - 1) {
        int bit = bit(window);
        bits[bit / Long.SIZE] |= 1L << bit;
      }
    }
  }

  public boolean mayContain(byte[] fragment) {
    int window = 0;
    for (int at = 0; at < fragment.length; at++) {
      window = window << Byte.SIZE | (fragment[at] & 0xff);
      if (at >= LENGTH - 1 && (bits[bit(window) / Long.SIZE] & 1L << bit(window)) == 0) {
        return false;
      }
    }
    return true;
  }

  Accelerator.Built build(String kind) {
    return new Accelerator.Built(
        kind, List.of(ChecksummedBlocks.compress(BitSet.valueOf(bits).toByteArray())));
  }

  /** Of the lowest three bytes. */
  private static int bit(int window) {
    return ((window & 0xffffff) * GOLDEN_RATIO) >>> Short.SIZE;
  }
}
