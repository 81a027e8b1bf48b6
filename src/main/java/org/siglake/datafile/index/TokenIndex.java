package org.siglake.datafile.index;

import org.roaringbitmap.RoaringBitmap;

/** Tells which of some rows have a token in a column. Thread-safe. */
public interface TokenIndex {
  /** The rows that have a term, which is a token as the column's own tokenizer makes them. */
  RowMatches withTerm(int fieldId, String term, RoaringBitmap rows);

  /** The rows that may have a token of the default tokenizer. */
  RowMatches withToken(int fieldId, String token, RoaringBitmap rows);

  /** The rows that may have such a token with a fragment in it. */
  RowMatches withFragment(int fieldId, String fragment, RoaringBitmap rows);

  /** One that is sure of no row, and takes every token for a fragment of what another has. */
  static TokenIndex byFragments(TokenIndex other) {
    return new TokenIndex() {
      @Override
      public RowMatches withTerm(int fieldId, String term, RoaringBitmap rows) {
        return withFragment(fieldId, term, rows);
      }

      @Override
      public RowMatches withToken(int fieldId, String token, RoaringBitmap rows) {
        return withFragment(fieldId, token, rows);
      }

      @Override
      public RowMatches withFragment(int fieldId, String fragment, RoaringBitmap rows) {
        return other.withFragment(fieldId, fragment, rows);
      }
    };
  }
}
