package org.siglake.datafile.accelerator;

import com.google.common.math.IntMath;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.ShortBuffer;
import org.apache.lucene.util.BytesRef;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.parquet.RangeReader;

/**
 * Tells which sixteenths of a row group may have a literal token, in a file of release 0.1.
 *
 * <p>It is sixteen Bloom filters, one for each block of rows, laid side by side: a slot is a
 * big-endian short with a bit for each. The upper half of a token's {@linkplain Accelerator#hash
 * hash} picks a {@linkplain ChecksummedBlocks piece} of up to 512 slots, and the token has seven
 * slots in that.
 */
public final class TokenBloom {
  public static final String KIND_V1 = "bloom.v1";

  private static final int BLOCKS = Short.SIZE;
  private static final int SLOTS_PER_TOKEN = 7;
  private static final int SLOT_BITS = 9;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private TokenBloom() {}

  /** The rows, of a row group that has so many, that may have the token. */
  public static RoaringBitmap lookUp(Accelerator bloom, BytesRef token, int rows, RangeReader file)
      throws IOException {
    long hash = Accelerator.hash(token);
    ShortBuffer line =
        ChecksummedBlocks.open(bloom.read(Accelerator.pieceOf(hash, bloom.pieces()), file))
            .asShortBuffer();
    int blocks = -1;
    for (int i = 0; i < SLOTS_PER_TOKEN; i++) {
      blocks &= line.get(slot(hash, i, line.limit()));
    }
    RoaringBitmap found = new RoaringBitmap();
    long blockRows = IntMath.divide(rows, BLOCKS, RoundingMode.CEILING);
    for (int block = 0; block * blockRows < rows; block++) {
      if ((blocks >> block & 1) == 1) {
        found.add(block * blockRows, Math.min(rows, (block + 1) * blockRows));
      }
    }
    return found;
  }

  private static int slot(long hash, int number, int width) {
    return (int) ((hash * GOLDEN_RATIO) >>> (number * SLOT_BITS)) & (width - 1);
  }
}
