package org.siglake.table;

import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.wal.Segment;

/**
 * The rows of the WAL that this process has mapped for its queries, and that its drain therefore
 * need not map again. Thread-safe.
 */
public interface MappedAlready {
  /** What {@link WalRows#next} would give, in any order, and where the next batch starts. */
  record Batch(MappedRows rows, long end) {}

  /**
   * The batch that starts at a frame of a segment, if it is at hand. The caller closes its rows.
   */
  Optional<Batch> find(TableState table, Segment segment, long start, BufferAllocator allocator);
}
