package org.siglake.datafile.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.commons.io.function.IOFunction;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.accelerator.Accelerator;
import org.siglake.datafile.accelerator.Cacheable;
import org.siglake.datafile.accelerator.TokenFilter;
import org.siglake.datafile.accelerator.TrigramFilter;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.RangeReader;

/** The accelerators of one column of one row group, and the means to read them. */
record ColumnAccelerators(
    StoredFile file, FileIndexCache cache, Footer.RowGroup group, int fieldId, RangeReader ranges) {

  @Nullable Accelerator find(String kind) {
    return file.accelerator(kind, group, fieldId);
  }

  /** Decodes something of an accelerator once. The number tells it from whatever else is. */
  <T extends Cacheable> T part(
      Accelerator accelerator, int number, Class<T> type, IOFunction<RangeReader, T> decoder)
      throws IOException {
    return cache.part(file, accelerator.offset(), number, type, decoder);
  }

  /** The rows that the {@link TokenFilter} of a kind allows, or all if there is none. */
  RoaringBitmap inFilter(String kind, String token) throws IOException {
    Accelerator filter = find(kind);
    BytesRef bytes = new BytesRef(token);
    return filter == null || bytes.length > Accelerator.LONGEST_LOOKUP
        ? group.allRows()
        : TokenFilter.lookUp(filter, bytes, group.rows(), ranges);
  }

  /** False only if there are trigrams of a kind, and they rule a fragment out. */
  boolean inTrigrams(String kind, String fragment) throws IOException {
    Accelerator stored = find(kind);
    return stored == null
        || part(stored, 0, TrigramFilter.class, from -> TrigramFilter.read(stored, from))
            .mayContain(fragment.getBytes(UTF_8));
  }
}
