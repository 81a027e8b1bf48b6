package org.siglake.wal.write;

import java.io.IOException;
import org.siglake.wal.Lane;
import org.siglake.wal.format.SegmentId;

/** Rows that have been written to a segment from a position on, and may not be synced yet. */
public record AppendReceipt(Lane lane, SegmentId segment, long position, Sync sync) {
  /** The sync that covers the rows. */
  @FunctionalInterface
  public interface Sync {
    /** Returns once the rows would survive a power cut. If it throws, they are withdrawn. */
    void await() throws IOException;
  }
}
