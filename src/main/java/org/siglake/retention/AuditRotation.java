package org.siglake.retention;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.retention.cleanup.Cleanup;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.table.TableSize;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/** Cuts {@code query_audit} back, while servers may be writing to it. Thread-safe. */
@Component
public record AuditRotation(Tables tables, DroppedTables dropped, Cleanup cleanup) {
  private static final int MAX_ATTEMPTS = 100;

  public long rows(TenantId tenant) {
    return table(tenant).map(TableSize::of).map(TableSize::rows).orElse(0L);
  }

  /** Replaces the table with an empty one, and returns how many rows it had. */
  public long recreate(TenantId tenant) throws IOException {
    dropped.purgeDue(tenant::equals);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Optional<TableState> table = table(tenant);
      if (table.isEmpty() || dropped.discard(table.get())) {
        IndexConfig.Retention policy = table.map(old -> old.config().retention()).orElse(null);
        tables.create(tenant, BuiltInTables.QUERY_AUDIT.withRetention(policy));
        return table.map(TableSize::of).map(TableSize::rows).orElse(0L);
      }
    }
    throw Tables.contended(IndexId.QUERY_AUDIT);
  }

  public int oldSnapshots(TenantId tenant, Duration maxAge) {
    return table(tenant).map(table -> cleanup.expirable(table, maxAge)).orElse(0);
  }

  /** Keeps the rows, and returns how many snapshots have expired. */
  public int expire(TenantId tenant, Duration maxAge) throws IOException {
    dropped.purgeDue(tenant::equals);
    Optional<TableState> table = table(tenant);
    return table.isPresent() ? cleanup.expireNow(table.get(), maxAge) : 0;
  }

  private Optional<TableState> table(TenantId tenant) {
    return tables.load(tenant, IndexId.QUERY_AUDIT);
  }
}
