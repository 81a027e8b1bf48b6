package org.siglake.wal;

import org.siglake.mapping.IndexId;
import org.siglake.tenancy.TenantId;

/** One tenant's stream of segments for one index. */
public record Lane(TenantId tenant, IndexId index) {
  @Override
  public String toString() {
    return tenant + "/" + index;
  }
}
