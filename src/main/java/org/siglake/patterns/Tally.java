package org.siglake.patterns;

import org.roaringbitmap.RoaringBitmap;

/** Which rows of a period's sample have a trait, and how many of its baseline's. */
final class Tally {
  final RoaringBitmap rows = new RoaringBitmap();
  int before;
  long earliestBefore = Long.MAX_VALUE;
}
