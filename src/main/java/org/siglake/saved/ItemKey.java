package org.siglake.saved;

import org.siglake.tenancy.TenantId;

/** The name of an item among those of all tenants. */
public record ItemKey(TenantId tenant, String id) {}
