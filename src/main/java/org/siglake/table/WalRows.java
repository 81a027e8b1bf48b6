package org.siglake.table;

import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.datafile.HiddenValues;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.mapping.mapper.RowMapper;
import org.siglake.wal.SegmentReader;

/** Turns what the WAL holds into whole rows, the same for the drain and for queries. */
public final class WalRows {
  private WalRows() {}

  /** The batch at a reader's position, with its hidden columns. The caller closes it. */
  public static MappedRows next(
      SegmentReader reader,
      long end,
      TableState table,
      MappingSettings settings,
      BufferAllocator allocator)
      throws IOException {
    DocMapping mapping = table.config().docMapping();
    SegmentReader.Batch batch = reader.nextBatch(end);
    MappedRows mapped = new RowMapper(mapping, settings).map(batch.frames(), allocator);
    return HiddenValues.addTo(mapped, batch.seqs().toArray(), mapping, allocator);
  }
}
