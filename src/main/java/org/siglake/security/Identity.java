package org.siglake.security;

import org.jspecify.annotations.Nullable;
import org.siglake.tenancy.TenantId;

/**
 * Who made a request that was admitted, and for which tenant.
 *
 * @param email from a JWT that has one
 */
public record Identity(TenantId tenant, String subject, @Nullable String email) {}
