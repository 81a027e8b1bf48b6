package org.siglake.datafile.index;

import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.commons.io.function.IOFunction;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.RangeReader;

/**
 * Asks one file's accelerators for tokens, or for {@linkplain TokenScanner#literalTokens literal
 * ones}, a row group at a time. Thread-safe.
 */
record FileTokenIndex(
    StoredFile file,
    FileIndexCache cache,
    Wanted wanted,
    BiFunction<RoaringBitmap, RowGroupFilter, RowMatches> eachGroup)
    implements TokenIndex {

  /** What a row group can tell of its rows, in positions of its own. */
  interface RowGroupFilter {
    RowMatches ask(Footer.RowGroup group, RangeReader ranges) throws IOException;
  }

  enum Wanted {
    TOKENS,
    LITERAL_TOKENS
  }

  @Override
  public RowMatches withTerm(int fieldId, String term, RoaringBitmap rows) {
    return ask(fieldId, rows, tokens -> tokens.withTerm(term));
  }

  @Override
  public RowMatches withPhrase(int fieldId, List<String> terms, RoaringBitmap rows) {
    return ask(fieldId, rows, tokens -> tokens.withPhrase(terms));
  }

  @Override
  public RowMatches withToken(int fieldId, String token, RoaringBitmap rows) {
    return ask(fieldId, rows, tokens -> RowMatches.atMost(tokens.withToken(token)));
  }

  @Override
  public RowMatches withFragment(int fieldId, String fragment, RoaringBitmap rows) {
    return ask(fieldId, rows, tokens -> RowMatches.atMost(tokens.withFragment(fragment)));
  }

  private RowMatches ask(
      int fieldId, RoaringBitmap rows, IOFunction<GroupTokens, RowMatches> question) {
    return eachGroup.apply(
        rows,
        (group, ranges) ->
            question.apply(
                GroupTokens.of(
                    new ColumnAccelerators(file, cache, group, fieldId, ranges), wanted)));
  }
}
