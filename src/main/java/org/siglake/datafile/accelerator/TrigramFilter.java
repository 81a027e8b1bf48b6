package org.siglake.datafile.accelerator;

import java.io.IOException;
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
  public static final String KIND_V1 = "trigrams.v1";
  public static final int LENGTH = 3;

  private static final int GOLDEN_RATIO = 0x9e3779b1;

  private final BitSet bits;

  TrigramFilter() {
    this(new BitSet(1 << Short.SIZE));
  }

  private TrigramFilter(BitSet bits) {
    this.bits = bits;
  }

  public static TrigramFilter read(Accelerator trigrams, RangeReader file) throws IOException {
    return new TrigramFilter(BitSet.valueOf(ChecksummedBlocks.decompress(trigrams.read(0, file))));
  }

  @Override
  public int weight() {
    return bits.size() / Byte.SIZE + 128;
  }

  void add(byte[] token, int length) {
    for (int at = 0; at + LENGTH <= length; at++) {
      bits.set(bit(token, at));
    }
  }

  public boolean mayContain(byte[] fragment) {
    for (int at = 0; at + LENGTH <= fragment.length; at++) {
      if (!bits.get(bit(fragment, at))) {
        return false;
      }
    }
    return true;
  }

  Accelerator.Built build() {
    return new Accelerator.Built(KIND, List.of(ChecksummedBlocks.compress(bits.toByteArray())));
  }

  private static int bit(byte[] text, int at) {
    int trigram = (text[at] & 0xff) << 16 | (text[at + 1] & 0xff) << 8 | (text[at + 2] & 0xff);
    return (trigram * GOLDEN_RATIO) >>> Short.SIZE;
  }
}
