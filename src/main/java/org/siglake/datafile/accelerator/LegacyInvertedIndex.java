package org.siglake.datafile.accelerator;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.util.BytesRef;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.parquet.RangeReader;

/**
 * Gives the very rows of a row group that have a term, in a file of release 0.1. It leaves out a
 * term that only one row has and that may be an id: those would be most of its size, and the {@link
 * TokenBloom} finds them.
 *
 * <p>A term's {@linkplain Accelerator#hash hash} picks one of the compressed {@linkplain
 * ChecksummedBlocks pieces}. There it has its length and bytes, its number of rows, and the length
 * and bytes of those rows: the gap before each, or a little-endian bitmap if it is common. Numbers
 * are Lucene's varints.
 */
public final class LegacyInvertedIndex {
  public static final String KIND_V1 = "inverted.v1";

  private static final int COMMON_ONE_IN = 16;
  private static final int LONGEST_WORD = 20;

  private LegacyInvertedIndex() {}

  /**
   * Of a row group that has so many rows. Nothing if one of them may have the term all the same.
   */
  public static Optional<RoaringBitmap> lookUp(
      Accelerator index, BytesRef term, int rows, RangeReader file) throws IOException {
    byte[] piece =
        ChecksummedBlocks.decompress(
            index.read(Accelerator.pieceOf(Accelerator.hash(term), index.pieces()), file));
    ByteArrayDataInput input = new ByteArrayDataInput(piece);
    while (!input.eof()) {
      int textLength = ChecksummedBlocks.readLength(input);
      boolean found = term.bytesEquals(new BytesRef(piece, input.getPosition(), textLength));
      input.skipBytes(textLength);
      int count = input.readVInt();
      int length = ChecksummedBlocks.readLength(input);
      if (found) {
        return Optional.of(
            isCommon(count, rows)
                ? BitSetUtil.bitmapOf(ByteBuffer.wrap(piece, input.getPosition(), length), false)
                : readGaps(input, count));
      }
      input.skipBytes(length);
    }
    return mayBeAnId(term) ? Optional.empty() : Optional.of(new RoaringBitmap());
  }

  /** It has a digit, or is longer than words are. */
  private static boolean mayBeAnId(BytesRef term) {
    boolean id = term.length > LONGEST_WORD;
    for (int at = term.offset; at < term.offset + term.length && !id; at++) {
      id = term.bytes[at] >= '0' && term.bytes[at] <= '9';
    }
    return id;
  }

  private static boolean isCommon(int count, int rows) {
    return (long) count * COMMON_ONE_IN >= rows;
  }

  private static RoaringBitmap readGaps(ByteArrayDataInput input, int count) {
    int[] rows = new int[count];
    int row = 0;
    for (int i = 0; i < count; i++) {
      row += input.readVInt();
      rows[i] = row;
    }
    return RoaringBitmap.bitmapOf(rows);
  }
}
