package org.siglake.security;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexLimit;
import org.siglake.tenancy.TenantId;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;

/**
 * Whom a credential stands for.
 *
 * @param tenant null unless the credential names one
 * @param scopes null if the credential says nothing of Siglake's scopes
 * @param limits for each scope that it has only for some indexes
 */
public record Caller(
    String subject,
    @Nullable String email,
    @Nullable TenantId tenant,
    @Nullable Set<Scope> scopes,
    Map<Scope, IndexLimit> limits) {
  static final Caller ANONYMOUS =
      new Caller("anonymous", null, null, EnumSet.allOf(Scope.class), Map.of());

  static Caller of(Authentication authenticated) {
    return (Caller) requireNonNull(authenticated.getPrincipal());
  }

  /** With the scopes that its credential lists as authorities, or these if it lists none. */
  Authentication authenticated(Set<Scope> otherwise) {
    return new PreAuthenticatedAuthenticationToken(
        this, null, requireNonNullElse(scopes, otherwise));
  }

  /** The indexes for which it has any of some scopes. */
  IndexLimit limitFor(Set<Scope> wanted) {
    return wanted.stream()
        .filter(scope -> scopes == null || scopes.contains(scope))
        .map(scope -> limits.getOrDefault(scope, IndexLimit.ALL))
        .reduce(IndexLimit.NOTHING, IndexLimit::or);
  }
}
