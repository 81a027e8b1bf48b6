package org.siglake.wal.format;

import java.util.OptionalLong;
import org.siglake.mapping.frame.FramePayload;

/**
 * One frame of a segment.
 *
 * @param firstSeq the number of its first row, which the others follow. Version 1 has none.
 */
public record Frame(FramePayload rows, OptionalLong firstSeq) {
  /** The bytes that it takes in its segment. */
  public long length() {
    return SegmentFormat.length(rows) - (firstSeq.isPresent() ? 0 : Long.BYTES);
  }
}
