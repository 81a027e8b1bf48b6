package org.siglake.sql;

import java.util.Optional;
import org.siglake.mapping.IndexId;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.tenancy.TenantId;

/**
 * A table that a query has read.
 *
 * @param erasures how many commits had erased rows of it by then
 */
public record SourceTable(IndexId indexId, String uuid, long erasures) {
  public static SourceTable of(TableState table) {
    return new SourceTable(table.id(), table.uuid(), table.watermark(PendingDeletes.ERASURES));
  }

  /** Whether the table is still there, and has had no rows erased since. */
  public boolean isIntact(TenantId tenant, Tables tables) {
    return tables.load(tenant, indexId).map(SourceTable::of).equals(Optional.of(this));
  }
}
