package org.siglake.datafile;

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

  public RowMatches and(RowMatches other) {
    return new RowMatches(
        RoaringBitmap.and(certain, other.certain), RoaringBitmap.and(possible, other.possible));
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
