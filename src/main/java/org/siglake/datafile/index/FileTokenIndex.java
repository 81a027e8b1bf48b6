package org.siglake.datafile.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.function.BiFunction;
import org.apache.commons.io.function.IOFunction;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.accelerator.Accelerator;
import org.siglake.datafile.accelerator.Cacheable;
import org.siglake.datafile.accelerator.InvertedIndex;
import org.siglake.datafile.accelerator.TermDictionary;
import org.siglake.datafile.accelerator.TokenBloom;
import org.siglake.datafile.accelerator.TrigramFilter;
import org.siglake.datafile.parquet.ColumnChunkReader;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.tokenizer.PlainText;
import org.siglake.tokenizer.TokenScanner;

/**
 * Asks one file's blooms, trigrams and inverted indexes for tokens, or for {@linkplain
 * TokenScanner#literalTokens literal ones}. Thread-safe.
 *
 * <p>Version 2 of a bloom or of trigrams has both kinds, and that of an inverted index has tokens.
 * Version 1 of each has literal tokens. Asked for the kind that it lacks, an accelerator is right
 * about the {@linkplain PlainText plain} rows, and the others are in doubt.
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

  private record NotPlain(RoaringBitmap rows) implements Cacheable {
    @Override
    public int weight() {
      return rows.getSizeInBytes() + 256;
    }
  }

  @Override
  public RowMatches withTerm(int fieldId, String term, RoaringBitmap rows) {
    BytesRef bytes = new BytesRef(term);
    return eachGroup.apply(
        rows,
        (group, ranges) -> {
          RoaringBitmap possible = inBloom(fieldId, bytes, group, ranges);
          Accelerator index = find(InvertedIndex.KIND, InvertedIndex.KIND_V1, group, fieldId);
          if (index == null || possible.isEmpty() || bytes.length > TermDictionary.LONGEST_LOOKUP) {
            return RowMatches.atMost(possible);
          }
          RoaringBitmap found =
              InvertedIndex.lookUp(index, bytes, group.rows(), ranges).orElse(null);
          if (found == null) {
            return RowMatches.atMost(possible);
          }
          if (index.isOutdated() == (wanted == Wanted.LITERAL_TOKENS)) {
            return RowMatches.exactly(found);
          }
          RoaringBitmap doubtful = RoaringBitmap.and(notPlain(index, group), possible);
          return new RowMatches(
              RoaringBitmap.andNot(found, doubtful), RoaringBitmap.or(found, doubtful));
        });
  }

  @Override
  public RowMatches withToken(int fieldId, String token, RoaringBitmap rows) {
    BytesRef bytes = new BytesRef(token);
    return eachGroup.apply(
        rows, (group, ranges) -> RowMatches.atMost(inBloom(fieldId, bytes, group, ranges)));
  }

  @Override
  public RowMatches withFragment(int fieldId, String fragment, RoaringBitmap rows) {
    byte[] bytes = fragment.getBytes(UTF_8);
    return eachGroup.apply(
        rows,
        (group, ranges) -> {
          Accelerator stored = find(TrigramFilter.KIND, TrigramFilter.KIND_V1, group, fieldId);
          if (stored == null || bytes.length < TrigramFilter.LENGTH) {
            return RowMatches.atMost(group.allRows());
          }
          TrigramFilter trigrams =
              cache.part(
                  file,
                  stored.offset(),
                  0,
                  TrigramFilter.class,
                  from -> TrigramFilter.read(stored, from));
          return RowMatches.atMost(
              trigrams.mayContain(bytes) ? group.allRows() : unseenBy(stored, group));
        });
  }

  private RoaringBitmap inBloom(
      int fieldId, BytesRef token, Footer.RowGroup group, RangeReader ranges) throws IOException {
    Accelerator bloom = find(TokenBloom.KIND, TokenBloom.KIND_V1, group, fieldId);
    if (bloom == null || token.length > TermDictionary.LONGEST_LOOKUP) {
      return group.allRows();
    }
    RoaringBitmap found = TokenBloom.lookUp(bloom, token, group.rows(), ranges);
    found.or(unseenBy(bloom, group));
    return found;
  }

  /** The rows that a bloom or trigrams cannot rule out, whatever they say. */
  private RoaringBitmap unseenBy(Accelerator filter, Footer.RowGroup group) throws IOException {
    return filter.isOutdated() && wanted == Wanted.TOKENS
        ? notPlain(filter, group)
        : new RoaringBitmap();
  }

  /** Version 1 does not say which they are, so its column is read once. */
  private RoaringBitmap notPlain(Accelerator accelerator, Footer.RowGroup group)
      throws IOException {
    IOFunction<RangeReader, NotPlain> decoder =
        ranges ->
            new NotPlain(
                accelerator.isOutdated()
                    ? readNotPlain(accelerator.fieldId(), group, ranges)
                    : InvertedIndex.lookUp(
                            accelerator, TermDictionary.NOT_PLAIN, group.rows(), ranges)
                        .orElseThrow());
    // No part lies at a negative offset, and all accelerators of a column share this one.
    return cache
        .part(file, -1L - accelerator.fieldId(), group.number(), NotPlain.class, decoder)
        .rows();
  }

  private static RoaringBitmap readNotPlain(int fieldId, Footer.RowGroup group, RangeReader ranges)
      throws IOException {
    Footer.Chunk chunk = group.chunks().get(fieldId);
    if (chunk == null) {
      return group.allRows();
    }
    RoaringBitmap found = new RoaringBitmap();
    ColumnChunkReader texts = new ColumnChunkReader(ranges, chunk.field(fieldId), group);
    texts.forEachText(
        group.allRows(),
        (row, text, start, end) -> {
          if (!PlainText.isPlain(text, start, end)) {
            found.add(row);
          }
        });
    found.runOptimize();
    return found;
  }

  private @Nullable Accelerator find(
      String kind, String outdatedKind, Footer.RowGroup group, int fieldId) {
    Accelerator current = file.accelerator(kind, group, fieldId);
    return current != null ? current : file.accelerator(outdatedKind, group, fieldId);
  }
}
