package org.siglake.mapping;

import org.siglake.errors.ErrorCode;
import org.siglake.tenancy.TenantId;

/** The tables that a request may touch: those of one tenant, within a limit. */
public record Access(TenantId tenant, IndexLimit limit) {

  /** All of a tenant's tables, for Siglake's own work. */
  public static Access toAll(TenantId tenant) {
    return new Access(tenant, IndexLimit.ALL);
  }

  public boolean allows(IndexId index) {
    return limit.allows(index);
  }

  /** The refusal is the same whether or not there is such an index. */
  public IndexId require(IndexId index) {
    if (!allows(index)) {
      throw ErrorCode.FORBIDDEN.error(
          "The token is not for \"%s\": it is limited to the indexes %s.", index, limit.names());
    }
    return index;
  }
}
