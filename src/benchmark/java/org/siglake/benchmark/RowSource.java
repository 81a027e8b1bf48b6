package org.siglake.benchmark;

import java.util.List;
import java.util.SplittableRandom;

/** Makes up the rows of a corpus. Thread-safe. */
interface RowSource {
  /**
   * A row that is yet to be made: its time, and whether it is one of the few with the rare word.
   */
  record Slot(long epochMillis, boolean rare) {}

  /** One row for each slot, in the order in which they are sent. */
  List<LogRow> fill(List<Slot> slots, SplittableRandom random);
}
