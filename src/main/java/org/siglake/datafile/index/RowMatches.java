package org.siglake.datafile.index;

import java.util.function.Function;
import org.roaringbitmap.RoaringBitmap;

/**
 * What accelerators can tell of the rows of one file that meet a condition. Nobody changes the
 * bitmaps.
 *
 * @param certain rows that do, all of which are also possible
 * @param possible every row that does, and perhaps others
 */
public record RowMatches(RoaringBitmap certain, RoaringBitmap possible) {
  public static RowMatches exactly(RoaringBitmap rows) {
    return new RowMatches(rows, rows);
  }

  public static RowMatches atMost(RoaringBitmap rows) {
    return new RowMatches(new RoaringBitmap(), rows);
  }

  /** Those that also meet a second condition, which was tested on the possible rows alone. */
  public RowMatches narrowedTo(RowMatches second) {
    return isExact()
        ? second
        : new RowMatches(RoaringBitmap.and(certain, second.certain), second.possible);
  }

  /** The same condition, with what another test of it has shown of the doubtful rows. */
  public RowMatches refinedBy(Function<RoaringBitmap, RowMatches> test) {
    return isExact() ? this : exactly(certain).or(test.apply(doubtful()));
  }

  /** Only while they are being collected. */
  void add(int row, RowIndex.Verdict verdict) {
    if (verdict != RowIndex.Verdict.FALSE) {
      possible.add(row);
    }
    if (verdict == RowIndex.Verdict.TRUE) {
      certain.add(row);
    }
  }

  /** The rows that may or may not meet the condition. */
  public RoaringBitmap doubtful() {
    return isExact() ? new RoaringBitmap() : RoaringBitmap.andNot(possible, certain);
  }

  public boolean isExact() {
    return certain.getLongCardinality() == possible.getLongCardinality();
  }

  public RowMatches or(RowMatches other) {
    return new RowMatches(
        RoaringBitmap.or(certain, other.certain), RoaringBitmap.or(possible, other.possible));
  }

  /** Those of some rows that do not meet the condition. */
  public RowMatches complementIn(RoaringBitmap rows) {
    return new RowMatches(
        RoaringBitmap.andNot(rows, possible), RoaringBitmap.andNot(rows, certain));
  }
}
