package org.siglake.mapping;

import java.util.Optional;
import org.siglake.tenancy.TenantId;

/** The name of a table among those of all tenants. */
public record TableId(TenantId tenant, IndexId index) {
  public static Optional<TableId> tryParse(TenantId tenant, String index) {
    return IndexId.tryParse(index).map(id -> new TableId(tenant, id));
  }

  @Override
  public String toString() {
    return tenant + "/" + index;
  }
}
