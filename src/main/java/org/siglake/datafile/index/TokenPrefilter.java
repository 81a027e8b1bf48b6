package org.siglake.datafile.index;

import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.Bytes;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.tokenizer.EscapeSequences;

/**
 * Looks through text for the rows that may have a token of the default tokenizer, or a fragment of
 * one, literal or not. Only plain ASCII is ruled out: another character, or an escape of JSON, may
 * stand for a letter, and a colour code may lie between two.
 */
public final class TokenPrefilter {
  private static final int CASE_BIT = 0x20;
  private static final long CASE_BITS = Bytes.repeated(CASE_BIT);

  private TokenPrefilter() {}

  /** Of the text between two offsets. */
  public static boolean mayHave(byte[] token, byte[] text, int start, int end) {
    return firstSuspect(text, start, end, token) < end;
  }

  /** Of some rows of a column. It goes through the text of neighbouring rows as one. */
  static RoaringBitmap sift(RoaringBitmap rows, byte[] token, ColumnValues texts) {
    RoaringBitmap kept = new RoaringBitmap();
    int row = (int) rows.nextValue(0);
    while (row >= 0) {
      int endRow = (int) rows.nextAbsentValue(row);
      int end = texts.end(endRow - 1);
      for (int at = firstSuspect(texts.bytes(), texts.start(row), end, token);
          at < end;
          at = firstSuspect(texts.bytes(), texts.end(row), end, token)) {
        while (texts.end(row) <= at) {
          row++;
        }
        kept.add(row);
      }
      row = (int) rows.nextValue(endRow);
    }
    return kept;
  }

  /** Where the token starts or a doubtful byte lies, or else the end. */
  private static int firstSuspect(byte[] text, int start, int end, byte[] token) {
    int last = token.length - 1;
    long firsts = Bytes.repeated(token[0]);
    long lasts = Bytes.repeated(token[last]);
    int at = start;
    while (at < end) {
      long word = Bytes.word(text, at);
      long differences =
          ((word | CASE_BITS) ^ firsts) | ((Bytes.word(text, at + last) | CASE_BITS) ^ lasts);
      long marks =
          Bytes.markZero(differences) | Bytes.markEqual(word, '\\') | Bytes.markUnprintable(word);
      if (marks == 0) {
        at += Long.BYTES;
        continue;
      }
      at += Bytes.firstMarked(marks);
      if (at < end && (isDoubtful(text[at]) || isAt(token, text, at, end))) {
        return at;
      }
      at++;
    }
    return end;
  }

  private static boolean isDoubtful(byte value) {
    return value < 0 || value == '\\' || value == EscapeSequences.ESCAPE;
  }

  private static boolean isAt(byte[] token, byte[] text, int at, int end) {
    int matched = 0;
    while (matched < token.length
        && at + matched < end
        && (text[at + matched] | CASE_BIT) == token[matched]) {
      matched++;
    }
    return matched == token.length;
  }
}
