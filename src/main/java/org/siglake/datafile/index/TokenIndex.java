package org.siglake.datafile.index;

import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * Tells which of some rows have a token in a column. One that knows no better takes each token for
 * a fragment. Thread-safe.
 */
public interface TokenIndex {
  /** The rows that have a term, which is a token as the column's own tokenizer makes them. */
  default RowMatches withTerm(int fieldId, String term, RoaringBitmap rows) {
    return withFragment(fieldId, term, rows);
  }

  /** The rows in which some terms follow one another. */
  default RowMatches withPhrase(int fieldId, List<String> terms, RoaringBitmap rows) {
    return RowMatches.atMost(rows);
  }

  /** The rows that may have a token of the default tokenizer. */
  default RowMatches withToken(int fieldId, String token, RoaringBitmap rows) {
    return withFragment(fieldId, token, rows);
  }

  /** The rows that may have such a token with a fragment in it. */
  RowMatches withFragment(int fieldId, String fragment, RoaringBitmap rows);
}
