package org.siglake.datafile;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.column.values.ValuesReader;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * Looks at the text of the rows that a bloom has let through. A bloom names thousands of rows for
 * each that has a token, and this spares the query all of their other columns.
 */
final class Sieve {
  private static final int CASE_BIT = 0x20;

  private Sieve() {}

  /** Those of some rows of a row group whose text may have a token of the default tokenizer. */
  static RoaringBitmap sift(RoaringBitmap rows, byte[] token, ChunkReader texts)
      throws IOException {
    RoaringBitmap kept = new RoaringBitmap();
    for (IntIterator next = rows.getIntIterator(); next.hasNext(); ) {
      int row = next.next();
      ValuesReader value = texts.seek(row);
      if (value != null && mayHave(value.readBytes().toByteBuffer(), token)) {
        kept.add(row);
      }
    }
    return kept;
  }

  /** Only plain ASCII is ruled out: another character, or an escape, may stand for a letter. */
  private static boolean mayHave(ByteBuffer value, byte[] token) {
    byte[] text = value.array();
    int start = value.arrayOffset() + value.position();
    int end = start + value.remaining();
    for (int at = start; at < end; at++) {
      byte next = text[at];
      if (next < 0
          || next == '\\'
          || ((next | CASE_BIT) == token[0] && isAt(token, text, at, end))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isAt(byte[] token, byte[] text, int at, int end) {
    int matched = 1;
    while (matched < token.length
        && at + matched < end
        && (text[at + matched] | CASE_BIT) == token[matched]) {
      matched++;
    }
    return matched == token.length;
  }
}
