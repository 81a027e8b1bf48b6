package org.siglake.model;

import java.util.function.IntToLongFunction;

/** Binary search in numbers that rise, wherever they are kept. */
public final class Sorted {
  private Sorted() {}

  /** How many of the numbers are below a limit. */
  public static int countBelow(IntToLongFunction numbers, int size, long limit) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (numbers.applyAsLong(middle) < limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
