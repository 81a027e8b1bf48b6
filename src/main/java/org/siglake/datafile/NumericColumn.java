package org.siglake.datafile;

import java.io.IOException;
import org.roaringbitmap.RoaringBitmap;

/** A column of longs or times with no null, in which runs of rows are known by their bounds. */
public interface NumericColumn {
  /** Is shown runs of rows, and then the shorter runs or the values of those that it enters. */
  interface Visitor {
    /** The run ends just before {@code to}. Both bounds are included. */
    boolean enters(int from, int to, long min, long max);

    void value(int row, long value);

    /** Which of so many runs or rows to take at a step. */
    default int nth(int step, int count) {
      return step;
    }
  }

  void visit(Visitor visitor) throws IOException;

  /** Those of some rows whose value lies between two, which are included. */
  default RoaringBitmap between(long least, long greatest, RoaringBitmap rows) throws IOException {
    RoaringBitmap found = new RoaringBitmap();
    visit(
        new Visitor() {
          @Override
          public boolean enters(int from, int to, long min, long max) {
            if (least <= min && max <= greatest) {
              found.add((long) from, to);
              return false;
            }
            return least <= max && min <= greatest && rows.intersects(from, to);
          }

          @Override
          public void value(int row, long value) {
            if (least <= value && value <= greatest) {
              found.add(row);
            }
          }
        });
    found.and(rows);
    return found;
  }
}
