package org.siglake.table;

import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.datafile.HiddenValues;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.mapping.mapper.RowMapper;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.wal.SegmentReader;

/**
 * Turns what the WAL holds into whole rows, the same for the drain and for queries. Not
 * thread-safe.
 */
public final class WalRows {
  private final RowMapper mapper;
  private final LevelDetector levels;

  public WalRows(TableState table, MappingSettings settings) {
    DocMapping mapping = table.config().docMapping();
    this.mapper = new RowMapper(mapping, settings);
    this.levels = new LevelDetector(mapping);
  }

  /** The batch at a reader's position, with its hidden columns. The caller closes it. */
  public MappedRows next(SegmentReader reader, long end, BufferAllocator allocator)
      throws IOException {
    SegmentReader.Batch batch = reader.nextBatch(end);
    MappedRows mapped = mapper.map(batch.frames(), allocator);
    return HiddenValues.addTo(mapped, batch.seqs().toArray(), levels, allocator);
  }
}
