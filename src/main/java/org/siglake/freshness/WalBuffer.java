package org.siglake.freshness;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.MappingSettings;
import org.siglake.platform.MemoryBudget;
import org.siglake.table.TableState;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Backlog;
import org.siglake.wal.Lane;
import org.siglake.wal.Segment;
import org.siglake.wal.Wal;
import org.siglake.wal.WalWriter;

/** The uncommitted rows that the queries of this process can see. Thread-safe. */
public final class WalBuffer {
  private final Wal wal;
  private final @Nullable WalWriter localWriter;
  private final FreshnessSettings settings;
  private final MappedBatches batches;

  /** With a writer of this process, its active segments are visible too. */
  public WalBuffer(
      Wal wal,
      @Nullable WalWriter localWriter,
      FreshnessSettings settings,
      MappingSettings mapping,
      MemoryBudget memory) {
    this.wal = wal;
    this.localWriter = localWriter;
    this.settings = settings;
    this.batches = new MappedBatches(wal, mapping, memory.bufferCacheBytes());
  }

  List<Lane> lanes(TenantId tenant) throws IOException {
    return settings.readsWal() ? wal.lanes(tenant) : List.of();
  }

  Backlog backlog(Lane lane) throws IOException {
    if (!settings.readsWal()) {
      return wal.emptyBacklog(lane);
    }
    return localWriter == null ? wal.sealedBacklog(lane) : localWriter.backlog(lane);
  }

  SegmentRows rows(TableState table, List<Segment> segments) {
    return new SegmentRows(table, segments, batches);
  }
}
