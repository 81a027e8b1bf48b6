package org.siglake.datafile.index;

import java.io.IOException;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.accelerator.Accelerator;
import org.siglake.datafile.accelerator.PatternIndex;
import org.siglake.datafile.accelerator.TokenBloom;
import org.siglake.datafile.accelerator.TokenFilter;
import org.siglake.datafile.accelerator.TrigramFilter;

/** A {@link TokenIndex} for one column of one row group, which answers in positions of its own. */
interface GroupTokens {
  RowMatches withTerm(String term) throws IOException;

  RowMatches withPhrase(List<String> terms) throws IOException;

  RoaringBitmap withToken(String token) throws IOException;

  RoaringBitmap withFragment(String fragment) throws IOException;

  static GroupTokens of(ColumnAccelerators column, FileTokenIndex.Wanted wanted) {
    Accelerator patterns = column.find(PatternIndex.KIND);
    if (patterns != null) {
      return new PatternTokens(column, patterns, wanted);
    }
    Accelerator bloom = column.find(TokenBloom.KIND_V1);
    return bloom == null ? new Filtered(column) : new LegacyTokens(column, bloom, wanted);
  }

  /** Without an inverted index. The filters, if there are any, have both kinds of token. */
  record Filtered(ColumnAccelerators column) implements GroupTokens {
    @Override
    public RowMatches withTerm(String term) throws IOException {
      return RowMatches.atMost(withToken(term));
    }

    @Override
    public RowMatches withPhrase(List<String> terms) {
      return RowMatches.atMost(column.group().allRows());
    }

    @Override
    public RoaringBitmap withToken(String token) throws IOException {
      return column.inFilter(TokenFilter.KIND, token);
    }

    @Override
    public RoaringBitmap withFragment(String fragment) throws IOException {
      return column.inTrigrams(TrigramFilter.KIND, fragment)
          ? column.group().allRows()
          : new RoaringBitmap();
    }
  }
}
