package org.siglake.wal;

import org.siglake.mapping.IndexId;
import org.siglake.mapping.TableId;
import org.siglake.tenancy.TenantId;

/** One tenant's stream of segments for one index. */
public record Lane(TenantId tenant, IndexId index) {
  public static Lane of(TableId table) {
    return new Lane(table.tenant(), table.index());
  }

  /** The name of the table that its rows go to. */
  public TableId table() {
    return new TableId(tenant, index);
  }

  @Override
  public String toString() {
    return tenant + "/" + index;
  }
}
