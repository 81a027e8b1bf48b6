package org.siglake.datafile.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.apache.commons.io.function.IOFunction;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.accelerator.Accelerator;
import org.siglake.datafile.accelerator.PatternIndex;
import org.siglake.datafile.accelerator.TokenFilter;
import org.siglake.datafile.accelerator.TrigramFilter;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.tokenizer.Tokenizer;

/**
 * Answers from a {@link PatternIndex}, and from the filters beside it for what that leaves out:
 * variable tokens, the tokens of unlisted rows, and the literal tokens of rows that are not plain.
 */
record PatternTokens(ColumnAccelerators column, Accelerator index, FileTokenIndex.Wanted wanted)
    implements GroupTokens {
  private static final int ROWS_PART = 0;
  private static final int WORDS_PART = 1;
  private static final int STEMS_PART = 2;

  @Override
  public RowMatches withTerm(String term) throws IOException {
    return find(term, ownTokenizer());
  }

  @Override
  public RoaringBitmap withToken(String token) throws IOException {
    return find(token, Tokenizer.DEFAULT).possible();
  }

  private RowMatches find(String token, Tokenizer madeBy) throws IOException {
    if (madeBy != Tokenizer.STEM && isVariable(token)) {
      return RowMatches.atMost(column.inFilter(TokenFilter.VARIABLES_KIND, token));
    }
    PatternIndex.Patterns patterns = patterns(madeBy);
    BitSet listed = patterns.containing(" " + token + " ");
    // The patterns of the rows that may have it, or lack it, whatever their words say.
    BitSet open = new BitSet();
    open.set(PatternIndex.UNLISTED, patterns.hasUnlisted());
    if (madeBy == Tokenizer.STEM) {
      open.or(patterns.containing(PatternIndex.VARIABLE));
    }
    BitSet sure = (BitSet) listed.clone();
    if (wanted == FileTokenIndex.Wanted.LITERAL_TOKENS) {
      BitSet notPlain = patterns.containing(PatternIndex.NOT_PLAIN);
      open.or(notPlain);
      sure.andNot(notPlain);
    }

    RoaringBitmap possible = rows(listed);
    RoaringBitmap certain = sure.equals(listed) ? possible : rows(sure);
    RoaringBitmap blocks =
        open.isEmpty() ? new RoaringBitmap() : column.inFilter(TokenFilter.VARIABLES_KIND, token);
    return new RowMatches(
        certain,
        blocks.isEmpty()
            ? possible
            : RoaringBitmap.or(possible, RoaringBitmap.and(blocks, rows(open))));
  }

  @Override
  public RowMatches withPhrase(List<String> terms) throws IOException {
    PatternIndex.Patterns patterns = patterns(ownTokenizer());
    if (ownTokenizer() == Tokenizer.STEM) {
      // Any term may be the stem of a variable token.
      return new RowMatches(rows(patterns.containing(spaced(terms))), column.group().allRows());
    }
    List<String> shape =
        terms.stream().map(term -> isVariable(term) ? PatternIndex.VARIABLE : term).toList();
    RoaringBitmap listed = rows(patterns.containing(spaced(shape)));
    BitSet unlisted = new BitSet();
    unlisted.set(PatternIndex.UNLISTED, patterns.hasUnlisted());
    return new RowMatches(
        shape.equals(terms) ? listed : new RoaringBitmap(),
        RoaringBitmap.or(listed, rows(unlisted)));
  }

  @Override
  public RoaringBitmap withFragment(String fragment) throws IOException {
    return column.inTrigrams(TrigramFilter.VARIABLES_KIND, fragment)
        ? column.group().allRows()
        : rows(patterns(Tokenizer.DEFAULT).containing(fragment));
  }

  private Tokenizer ownTokenizer() {
    return PatternIndex.hasStems(index) ? Tokenizer.STEM : Tokenizer.DEFAULT;
  }

  private PatternIndex.Patterns patterns(Tokenizer tokenizer) throws IOException {
    return column.part(
        index,
        tokenizer == Tokenizer.STEM ? STEMS_PART : WORDS_PART,
        PatternIndex.Patterns.class,
        ranges -> PatternIndex.readPatterns(index, tokenizer, ranges));
  }

  private RoaringBitmap rows(BitSet patterns) throws IOException {
    if (patterns.isEmpty()) {
      return new RoaringBitmap();
    }
    IOFunction<RangeReader, PatternIndex.Rows> decoder =
        ranges -> PatternIndex.readRows(index, column.group().rows(), ranges);
    return column.part(index, ROWS_PART, PatternIndex.Rows.class, decoder).with(patterns);
  }

  private static String spaced(List<String> tokens) {
    return " " + String.join(" ", tokens) + " ";
  }

  private static boolean isVariable(String token) {
    byte[] bytes = token.getBytes(UTF_8);
    return PatternIndex.isVariable(bytes, bytes.length);
  }
}
