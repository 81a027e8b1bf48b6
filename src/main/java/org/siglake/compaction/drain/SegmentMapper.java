package org.siglake.compaction.drain;

import java.io.IOException;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.freshness.WalBuffer;
import org.siglake.freshness.WalRows;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.table.TableState;
import org.siglake.wal.Segment;
import org.siglake.wal.SegmentReader;

/**
 * Maps WAL rows for the drain, unless the queries of this process have done so. Thread-safe.
 *
 * @param buffer absent from a process that answers no queries
 */
record SegmentMapper(MappingSettings settings, Optional<WalBuffer> buffer) {
  /** The batch at a reader's position, which it moves past. */
  MappedRows next(
      TableState table, Segment segment, SegmentReader reader, BufferAllocator allocator)
      throws IOException {
    Optional<WalBuffer.Copy> known =
        buffer.flatMap(rows -> rows.copyIfMapped(table, segment, reader.position(), allocator));
    if (known.isPresent()) {
      reader.seek(known.get().end());
      return known.get().rows();
    }
    return WalRows.next(reader, segment.end(), table, settings, allocator);
  }
}
