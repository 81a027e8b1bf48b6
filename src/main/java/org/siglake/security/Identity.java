package org.siglake.security;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.siglake.mapping.Access;
import org.siglake.mapping.IndexLimit;
import org.siglake.tenancy.TenantId;

/**
 * Who made a request that was admitted, and for which tenant.
 *
 * @param email from a JWT that has one
 * @param limit the indexes for which the caller has the scope of the request's route
 */
public record Identity(TenantId tenant, String subject, @Nullable String email, IndexLimit limit) {

  /** A job that release 0.1 stored has no limit. */
  public Identity {
    limit = requireNonNullElse(limit, IndexLimit.ALL);
  }

  public Identity(TenantId tenant, String subject, @Nullable String email) {
    this(tenant, subject, email, IndexLimit.ALL);
  }

  public Access access() {
    return new Access(tenant, limit);
  }

  /** As people know it. An issuer's subject is seldom more than an id. */
  public String name() {
    return requireNonNullElse(email, subject);
  }

  public Identity within(IndexLimit other) {
    return new Identity(tenant, subject, email, other);
  }
}
