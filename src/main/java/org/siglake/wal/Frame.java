package org.siglake.wal;

import java.util.OptionalLong;
import org.siglake.mapping.EncodedRows;

/**
 * One frame of a segment.
 *
 * @param firstSeq the number of its first row, which the others follow. Version 1 has none.
 */
record Frame(EncodedRows rows, OptionalLong firstSeq) {
  /** The bytes that it takes in its segment. */
  long length() {
    return SegmentFormat.length(rows) - (firstSeq.isPresent() ? 0 : Long.BYTES);
  }
}
