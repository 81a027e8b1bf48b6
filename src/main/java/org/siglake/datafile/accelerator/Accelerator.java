package org.siglake.datafile.accelerator;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.lucene.util.BytesRef;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.parquet.RangeReader;

/**
 * Where one accelerator, for one column of one row group, lies in its file.
 *
 * @param kind its format and that format's version. Readers ask for the kinds they know.
 * @param offset of its first piece, which the others follow
 * @param sizes the length of each piece, or just one if all are equally long
 */
@SuppressWarnings("ArrayRecordComponent")
public record Accelerator(
    String kind, int rowGroup, int fieldId, long offset, int pieces, int[] sizes) {
  /** A longer token is not looked up. */
  public static final int LONGEST_LOOKUP = 64;

  /** An accelerator that is yet to be written. */
  record Built(String kind, List<byte[]> pieces) {
    static Built compressed(String kind, ByteBuilder piece) {
      return new Built(
          kind, List.of(ChecksummedBlocks.compress(Arrays.copyOf(piece.array(), piece.length()))));
    }
  }

  byte[] read(int piece, RangeReader file) throws IOException {
    if (sizes.length == 1) {
      return file.read(offset + (long) piece * sizes[0], sizes[0]);
    }
    long start = offset;
    for (int earlier = 0; earlier < piece; earlier++) {
      start += sizes[earlier];
    }
    return file.read(start, sizes[piece]);
  }

  /** Of a term, in the accelerators of release 0.1. */
  static long hash(BytesRef term) {
    return Hashing.farmHashFingerprint64().hashBytes(term.bytes, term.offset, term.length).asLong();
  }

  /** The piece that a term belongs in. */
  static int pieceOf(long hash, int pieces) {
    return (int) (((hash >>> Integer.SIZE) * pieces) >>> Integer.SIZE);
  }

  /** Whether it has only the literal tokens, as the first version of its kind did. */
  public boolean isOutdated() {
    return Set.of(TokenBloom.KIND_V1, TrigramFilter.KIND_V1, LegacyInvertedIndex.KIND_V1)
        .contains(kind);
  }
}
