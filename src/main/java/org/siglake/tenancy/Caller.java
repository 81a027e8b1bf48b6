package org.siglake.tenancy;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.model.TenantId;

/**
 * Whom a credential stands for.
 *
 * @param tenant null unless the credential names one
 * @param scopes null if the credential says nothing of Siglake's scopes
 */
record Caller(
    String subject,
    @Nullable String email,
    @Nullable TenantId tenant,
    @Nullable Set<Scope> scopes) {
  static final Caller ANONYMOUS = new Caller("anonymous", null, null, EnumSet.allOf(Scope.class));

  /** Whether it has any of the scopes. One that lists none has all, unless they are required. */
  boolean hasAny(Set<Scope> wanted, IdentitySettings settings) {
    return scopes == null ? !settings.requiresScopes() : !Collections.disjoint(scopes, wanted);
  }
}
