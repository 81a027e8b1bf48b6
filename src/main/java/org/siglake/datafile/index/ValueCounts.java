package org.siglake.datafile.index;

import java.util.Optional;
import java.util.OptionalInt;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.parquet.Footer;

/** Tells how many rows have a value in a column, where that takes no reading of a file. */
public final class ValueCounts {
  private ValueCounts() {}

  /** Of some rows of one row group. */
  public static OptionalInt of(
      RowIndex index, int fieldId, RowIndex.Group group, RoaringBitmap rows) {
    Optional<StoredFile> file = index.storedFile();
    if (file.isEmpty()) {
      RowMatches present = index.withAnyValue(fieldId, rows);
      return present.doubtful().isEmpty()
          ? OptionalInt.of(present.certain().getCardinality())
          : OptionalInt.empty();
    }
    Footer.RowGroup stored = file.get().footer().rowGroups().get(group.number());
    Footer.Chunk chunk = stored.chunks().get(fieldId);
    long nulls = chunk == null ? stored.rows() : chunk.nulls();
    if (nulls == stored.rows()) {
      return OptionalInt.of(0);
    }
    return nulls == 0 || (nulls > 0 && rows.getCardinality() == stored.rows())
        ? OptionalInt.of(rows.getCardinality() - (int) nulls)
        : OptionalInt.empty();
  }
}
