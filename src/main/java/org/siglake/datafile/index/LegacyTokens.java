package org.siglake.datafile.index;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.accelerator.Accelerator;
import org.siglake.datafile.accelerator.Cacheable;
import org.siglake.datafile.accelerator.LegacyInvertedIndex;
import org.siglake.datafile.accelerator.TokenBloom;
import org.siglake.datafile.accelerator.TrigramFilter;
import org.siglake.datafile.parquet.ColumnChunkReader;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.tokenizer.PlainText;

/**
 * Answers from the accelerators of release 0.1, which hold literal tokens. Asked for tokens, they
 * are right about the {@linkplain PlainText plain} rows, and the others are in doubt.
 */
record LegacyTokens(ColumnAccelerators column, Accelerator bloom, FileTokenIndex.Wanted wanted)
    implements GroupTokens {

  private record NotPlain(RoaringBitmap rows) implements Cacheable {
    @Override
    public int weight() {
      return rows.getSizeInBytes() + 256;
    }
  }

  @Override
  public RowMatches withTerm(String term) throws IOException {
    RoaringBitmap possible = withToken(term);
    Accelerator index = column.find(LegacyInvertedIndex.KIND_V1);
    BytesRef bytes = new BytesRef(term);
    RoaringBitmap found =
        index == null || possible.isEmpty() || bytes.length > Accelerator.LONGEST_LOOKUP
            ? null
            : LegacyInvertedIndex.lookUp(index, bytes, column.group().rows(), column.ranges())
                .orElse(null);
    return found == null
        ? RowMatches.atMost(possible)
        : new RowMatches(RoaringBitmap.andNot(found, unseen()), RoaringBitmap.or(found, unseen()));
  }

  @Override
  public RowMatches withPhrase(List<String> terms) {
    return RowMatches.atMost(column.group().allRows());
  }

  @Override
  public RoaringBitmap withToken(String token) throws IOException {
    BytesRef bytes = new BytesRef(token);
    return bytes.length > Accelerator.LONGEST_LOOKUP
        ? column.group().allRows()
        : RoaringBitmap.or(
            TokenBloom.lookUp(bloom, bytes, column.group().rows(), column.ranges()), unseen());
  }

  @Override
  public RoaringBitmap withFragment(String fragment) throws IOException {
    return column.inTrigrams(TrigramFilter.KIND_V1, fragment) ? column.group().allRows() : unseen();
  }

  /** The rows that cannot be ruled out. The file does not say which, so its column is read once. */
  private RoaringBitmap unseen() throws IOException {
    return wanted == FileTokenIndex.Wanted.LITERAL_TOKENS
        ? new RoaringBitmap()
        : column.part(bloom, 0, NotPlain.class, this::readNotPlain).rows();
  }

  private NotPlain readNotPlain(RangeReader ranges) throws IOException {
    Footer.RowGroup group = column.group();
    Footer.Chunk chunk = group.chunks().get(column.fieldId());
    if (chunk == null) {
      return new NotPlain(group.allRows());
    }
    RoaringBitmap found = new RoaringBitmap();
    new ColumnChunkReader(ranges, chunk.field(column.fieldId()), group)
        .forEachText(
            group.allRows(),
            (row, text, start, end) -> {
              if (!PlainText.isPlain(text, start, end)) {
                found.add(row);
              }
            });
    found.runOptimize();
    return new NotPlain(found);
  }
}
