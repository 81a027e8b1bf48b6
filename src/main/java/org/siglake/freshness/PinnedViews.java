package org.siglake.freshness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.siglake.catalog.Indexes;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TimeRange;
import org.siglake.table.TableFiles;
import org.siglake.table.TableState;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;

/** Opens views that hold each acknowledged row once, wherever the drain has got to. Thread-safe. */
public final class PinnedViews implements TableViews {
  private final Indexes indexes;
  private final TableFiles files;
  private final WalBuffer buffer;

  public PinnedViews(Indexes indexes, TableFiles files, WalBuffer buffer) {
    this.indexes = indexes;
    this.files = files;
    this.buffer = buffer;
  }

  @Override
  public List<IndexId> list(TenantId tenant) {
    return indexes.tableNames(tenant);
  }

  @Override
  public Optional<TableView> open(TenantId tenant, IndexId id) {
    try {
      // The WAL first, then the table. A segment that the listing misses had been committed by
      // then, so the table has it; one that is in both is told by the table's watermarks.
      WalBuffer.Listing listing = buffer.list(new Lane(tenant, id));
      Optional<TableState> table = indexes.find(tenant, id);
      if (table.isEmpty()) {
        return Optional.empty();
      }
      List<String> warnings = new ArrayList<>();
      SegmentRows uncommitted = listing.notIn(table.get(), warnings::add);
      return Optional.of(new View(files, files.list(table.get()), uncommitted, warnings));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the WAL of " + id, e);
    }
  }

  @Override
  public Path dataDirectory() {
    return files.localDirectory();
  }

  private record View(
      TableFiles storage, List<DataFile> files, SegmentRows uncommitted, List<String> warnings)
      implements TableView {
    @Override
    public DocMapping mapping() {
      return uncommitted.table().config().docMapping();
    }

    @Override
    public Schema schema() {
      return uncommitted.table().schema();
    }

    @Override
    public Path localPath(DataFile file) {
      return storage.localPath(file);
    }

    @Override
    public BufferedRows buffer(long minMicros, long maxMicros) {
      return uncommitted.within(new TimeRange(minMicros, maxMicros));
    }
  }
}
