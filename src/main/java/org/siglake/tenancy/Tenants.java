package org.siglake.tenancy;

import org.jspecify.annotations.Nullable;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;

/** Decides which tenant a request is for. Every caller is anonymous, and in the default tenant. */
public final class Tenants {
  public static final String SCOPE_HEADER = "X-Scope-OrgID";

  private Tenants() {}

  /** Refuses a request that asks for another tenant, rather than mix its rows with these. */
  public static TenantId of(@Nullable String scopeHeader) {
    if (scopeHeader != null && !new TenantId(scopeHeader).equals(TenantId.DEFAULT)) {
      throw new SiglakeException(
          ErrorCode.FORBIDDEN,
          "%s names the tenant \"%s\", but this server has only \"%s\". Leave the header out."
              .formatted(SCOPE_HEADER, scopeHeader, TenantId.DEFAULT));
    }
    return TenantId.DEFAULT;
  }
}
