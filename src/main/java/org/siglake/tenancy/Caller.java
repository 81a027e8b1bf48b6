package org.siglake.tenancy;

import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whom a credential stands for.
 *
 * @param tenant null unless the credential names one
 */
record Caller(
    String subject, @Nullable String email, @Nullable TenantId tenant, Set<Scope> scopes) {
  static final Caller ANONYMOUS = new Caller("anonymous", null, null, EnumSet.allOf(Scope.class));
}
