package org.siglake.security;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.IndexLimit;
import org.siglake.tenancy.TenantId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtAudienceValidator;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import org.springframework.security.oauth2.jwt.JwtClaimValidator;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtIssuerValidator;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.jwt.SupplierJwtDecoder;
import org.springframework.security.oauth2.server.resource.authentication.BearerTokenAuthenticationToken;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationProvider;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken;

/**
 * Has Spring Security's resource server check JWTs. The issuer is first asked for its keys when a
 * token arrives, and again when one is signed by a key that is not known yet. Thread-safe.
 */
final class JwtCallers implements TokenProvider {
  private static final Logger LOG = LoggerFactory.getLogger(JwtCallers.class);
  private static final Pattern COMPACT_JWT = Pattern.compile("[\\w-]+\\.[\\w-]+\\.[\\w-]*");
  private static final String INDEXES_CLAIM = "siglake_indexes";
  private static final Pattern SCOPE_SEPARATOR = Pattern.compile("[\\s,]+");

  private final IdentitySettings.Oidc oidc;
  private final JwtAuthenticationProvider provider;

  JwtCallers(IdentitySettings.Oidc oidc, Clock clock) {
    IssuerRequests requests = new IssuerRequests(clock);
    this.oidc = oidc;
    this.provider =
        new JwtAuthenticationProvider(new SupplierJwtDecoder(() -> decoder(oidc, requests)));
  }

  /** Returns nothing for text that is no JWT at all. */
  @Override
  public Optional<Caller> find(String token) {
    if (!COMPACT_JWT.matcher(token).matches()) {
      return Optional.empty();
    }
    Jwt jwt = verify(token).getToken();
    String email = jwt.getClaims().get("email") instanceof String address ? address : null;
    String subject = requireNonNullElse(jwt.getSubject(), "unnamed");
    Map<Scope, IndexLimit> rights = rights(jwt);
    Set<Scope> scopes = granted(jwt);
    if (!oidc.groups().isEmpty()) {
      scopes = Sets.intersection(rights.keySet(), requireNonNullElse(scopes, rights.keySet()));
    }
    return Optional.of(new Caller(subject, email, tenant(jwt), scopes, rights));
  }

  /** What its groups allow, if any are mapped, within the token's own limit. */
  private Map<Scope, IndexLimit> rights(Jwt jwt) {
    Map<Scope, IndexLimit> ofGroups =
        oidc.groups().isEmpty()
            ? Maps.toMap(EnumSet.allOf(Scope.class), scope -> IndexLimit.ALL)
            : GroupGrant.rights(
                oidc.groups(),
                items(claim(jwt.getClaims(), oidc.groupsClaim())).collect(Collectors.toSet()));
    return Maps.transformValues(ofGroups, ownLimit(jwt)::and);
  }

  private static IndexLimit ownLimit(Jwt jwt) {
    Object listed = jwt.getClaims().get(INDEXES_CLAIM);
    try {
      return listed == null
          ? IndexLimit.ALL
          : IndexLimit.of(
              items(listed)
                  .flatMap(SCOPE_SEPARATOR::splitAsStream)
                  .filter(name -> !name.isEmpty())
                  .toList());
    } catch (SiglakeException e) {
      throw ErrorCode.FORBIDDEN.error(
          e, "The token's claim %s is wrong. %s", INDEXES_CLAIM, e.getMessage());
    }
  }

  private static Stream<String> items(@Nullable Object claim) {
    return (claim instanceof List<?> list ? list.stream() : Stream.ofNullable(claim))
        .map(String::valueOf);
  }

  /** Scopes bound the application and roles its user, so with both a token has what both allow. */
  private static @Nullable Set<Scope> granted(Jwt jwt) {
    Set<Scope> scopes = scopesIn(jwt, "scope", "scp");
    Set<Scope> roles = scopesIn(jwt, "roles");
    if (scopes == null || roles == null) {
      return scopes == null ? roles : scopes;
    }
    return Sets.intersection(scopes, roles);
  }

  /** A mistyped scope of ours allows nothing: it must not leave a token free to do everything. */
  private static @Nullable Set<Scope> scopesIn(Jwt jwt, String... claims) {
    Set<String> listed =
        Stream.of(claims)
            .map(jwt.getClaims()::get)
            .flatMap(JwtCallers::items)
            .flatMap(SCOPE_SEPARATOR::splitAsStream)
            .filter(name -> name.toLowerCase(Locale.ROOT).startsWith(Scope.PREFIX))
            .collect(Collectors.toSet());
    return listed.isEmpty()
        ? null
        : Stream.of(Scope.values())
            .filter(scope -> listed.contains(scope.toString()))
            .collect(Collectors.toSet());
  }

  private JwtAuthenticationToken verify(String token) {
    try {
      return (JwtAuthenticationToken)
          requireNonNull(provider.authenticate(new BearerTokenAuthenticationToken(token)));
    } catch (AuthenticationServiceException | JwtDecoderInitializationException e) {
      // Not 401, on which shippers drop their rows.
      if (Throwables.getRootCause(e) instanceof SiglakeException askedTooOften) {
        throw askedTooOften;
      }
      LOG.warn("Cannot get the keys of {}: {}", oidc.issuer(), String.valueOf(e.getCause()));
      throw ErrorCode.UNAVAILABLE.error(
          e,
          "The token cannot be checked: the issuer does not answer, or --oidc-issuer is not exactly its name.");
    } catch (AuthenticationException e) {
      throw ErrorCode.UNAUTHENTICATED.error(e, "The token is refused. " + e.getMessage());
    }
  }

  private @Nullable TenantId tenant(Jwt jwt) {
    String claim = oidc.tenantClaim();
    Object value = claim == null ? null : claim(jwt.getClaims(), claim);
    Object only = value instanceof List<?> list && list.size() == 1 ? list.get(0) : value;
    return only instanceof String name ? TenantId.tryParse(name).orElse(null) : null;
  }

  /** A dot leads into an object, unless it is part of a name, as in those that are URLs. */
  private static @Nullable Object claim(Map<?, ?> claims, String path) {
    if (claims.containsKey(path)) {
      return claims.get(path);
    }
    for (int dot = path.lastIndexOf('.'); dot > 0; dot = path.lastIndexOf('.', dot - 1)) {
      if (claims.get(path.substring(0, dot)) instanceof Map<?, ?> inner) {
        return claim(inner, path.substring(dot + 1));
      }
    }
    return null;
  }

  private static JwtDecoder decoder(IdentitySettings.Oidc oidc, IssuerRequests requests) {
    NimbusJwtDecoder decoder =
        NimbusJwtDecoder.withIssuerLocation(oidc.issuer())
            .restOperations(requests.client())
            .validateType(false)
            // All the asymmetric ones, or only those of the first keys would ever be taken.
            .jwsAlgorithms(taken -> taken.addAll(List.of(SignatureAlgorithm.values())))
            .build();
    decoder.setJwtValidator(
        new DelegatingOAuth2TokenValidator<>(
            new JwtIssuerValidator(oidc.issuer()),
            new JwtAudienceValidator(oidc.audience()),
            new JwtClaimValidator<Instant>(JwtClaimNames.EXP, Objects::nonNull),
            new JwtTimestampValidator()));
    return decoder;
  }
}
