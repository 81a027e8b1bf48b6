package org.siglake.security;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.platform.Schedule;
import org.siglake.security.tokens.StaticTokens;
import org.siglake.tenancy.TenantId;
import org.springframework.context.annotation.Bean;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;

/**
 * Decides who is calling, whether they may, and for which tenant: for every protocol. Thread-safe.
 */
@RoleComponent({Roles.INGEST, Roles.QUERY})
public final class Authorizer implements MeterBinder {
  public static final String SCOPE_HEADER = "X-Scope-OrgID";

  private static final Duration RELOAD = Duration.ofSeconds(1);

  private final IdentitySettings settings;
  private final StaticTokens tokens;
  private final AuthenticationManager providers;

  Authorizer(IdentitySettings settings, Clock clock) {
    this.settings = settings;
    this.tokens = new StaticTokens(settings);
    TokenProvider listed = tokens::find;
    IdentitySettings.Oidc oidc = settings.oidc();
    this.providers =
        oidc == null
            ? new ProviderManager(listed)
            : new ProviderManager(listed, new JwtCallers(oidc, clock));
  }

  @Bean
  Schedule tokenFileSchedule() {
    Schedule idle = new Schedule("token-file");
    return settings.tokensFile() == null ? idle : idle.every(RELOAD, "token file", tokens::reload);
  }

  /**
   * Admits a call that no security chain sees, by the same steps, given two of its headers.
   *
   * @param scopes any one of these allows the request
   */
  public Identity admit(
      @Nullable String authorization, Iterable<String> scopeHeaders, Set<Scope> scopes) {
    Authentication caller;
    try {
      caller = authenticate(new Credentials(authorization));
    } catch (AuthenticationException unknown) {
      throw unknownCaller(authorization, scopes);
    }
    if (Collections.disjoint(caller.getAuthorities(), scopes)) {
      throw lacking(Caller.of(caller), scopes);
    }
    return identify(Caller.of(caller), scopeHeaders, scopes);
  }

  /**
   * The one {@link AuthenticationManager}. A token that lists no scope has all, unless they are
   * required.
   */
  Authentication authenticate(Authentication credentials) {
    Caller caller =
        settings.isOpen() ? Caller.ANONYMOUS : Caller.of(providers.authenticate(credentials));
    return caller.authenticated(settings.requiresScopes() ? Set.of() : Set.of(Scope.values()));
  }

  /** Finds the tenant of a caller who has one of the scopes. */
  Identity identify(Caller caller, Iterable<String> scopeHeaders, Set<Scope> scopes) {
    // Joined, so that a proxy's header beside a client's is malformed, and neither wins.
    Optional<TenantId> asked =
        scopeHeaders.iterator().hasNext()
            ? Optional.of(new TenantId(String.join(",", scopeHeaders)))
            : Optional.empty();
    TenantId tenant = tenantOf(caller, scopes.contains(Scope.INGEST) ? asked : Optional.empty());
    if (asked.isPresent() && !asked.get().equals(tenant)) {
      throw forbidden(
          "%s names the tenant \"%s\", but this request is for \"%s\". Leave the header out."
              .formatted(SCOPE_HEADER, asked.get(), tenant));
    }
    return new Identity(tenant, caller.subject(), caller.email(), caller.limitFor(scopes));
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Gauge.builder("siglake.auth.token.file.broken", () -> tokens.isFileBroken() ? 1 : 0)
        .register(registry);
  }

  static SiglakeException lacking(Caller caller, Set<Scope> scopes) {
    String names =
        scopes.stream().sorted().map(Scope::toString).collect(Collectors.joining(" or "));
    return forbidden("The token of \"%s\" lacks the scope %s.".formatted(caller.subject(), names));
  }

  SiglakeException unknownCaller(@Nullable String authorization, Set<Scope> scopes) {
    if (authorization == null) {
      return ErrorCode.UNAUTHENTICATED.error(
          "This server needs a token. Send it as \"Authorization: Bearer TOKEN\".");
    }
    // Shippers drop their rows on 401, and the mended file may well have their token.
    return scopes.contains(Scope.INGEST) && tokens.isFileBroken()
        ? ErrorCode.NOT_READY.error(
            "The token cannot be checked until the server's --auth-tokens-file is mended. Try again.")
        : ErrorCode.UNAUTHENTICATED.error("The token is not known here.");
  }

  /** A header never chooses the tenant of a reader, nor overrides that of a credential. */
  private TenantId tenantOf(Caller caller, Optional<TenantId> askedBySender) {
    if (caller.tenant() != null) {
      return caller.tenant();
    }
    IdentitySettings.Oidc oidc = settings.oidc();
    if (oidc != null && oidc.tenantClaim() != null) {
      throw forbidden(
          "The token names no tenant: its claim \"%s\" must be 1 to 128 letters, digits, \"_\" or \"-\"."
              .formatted(oidc.tenantClaim()));
    }
    return askedBySender.filter(tenant -> settings.trustsScopeHeader()).orElse(TenantId.DEFAULT);
  }

  private static SiglakeException forbidden(String message) {
    return ErrorCode.FORBIDDEN.error(message);
  }
}
