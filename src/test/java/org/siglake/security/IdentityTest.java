package org.siglake.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jwt.JWTClaimsSet;
import java.io.IOException;
import java.text.ParseException;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.TestSettings;

/** Whom a request is recorded for. */
class IdentityTest {
  @Test
  void aJwtGivesItsSubjectAndItsEmailIfThatIsText() throws IOException {
    try (Issuer issuer = new Issuer()) {
      Authorizer authorizer =
          authorizer(
              new IdentitySettings.Oidc(issuer.url(), Issuer.AUDIENCE, "org", "groups", List.of()));
      Function<Object, Identity> withEmail =
          email ->
              authorizer.admit(
                  "Bearer " + issuer.sign(issuer.claims("shop", "").claim("email", email)),
                  List.of(),
                  Set.of(Scope.QUERY));

      assertThat(withEmail.apply("tester@example.com"))
          .isEqualTo(new Identity(new TenantId("shop"), "tester", "tester@example.com"));
      assertThat(withEmail.apply(7).email()).isNull();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "openid siglake:ingest, , , INGEST",
    "openid, siglake:query, , QUERY",
    "'siglake:query,siglake:admin', , , QUERY ADMIN",
    "siglake:read, , , ''",
    "openid profile, , , INGEST QUERY ADMIN",
    ", , siglake:ingest, INGEST",
    ", siglake:query, Reader, QUERY",
    "siglake:query siglake:admin, , siglake:query, QUERY",
    ", siglake:query, siglake:admin, ''"
  })
  void aJwtThatListsAnyScopeOfOursIsHeldToThem(
      String scope, String scp, String role, String allowed) throws IOException {
    try (Issuer issuer = new Issuer()) {
      Authorizer authorizer =
          authorizer(
              new IdentitySettings.Oidc(issuer.url(), Issuer.AUDIENCE, "org", "groups", List.of()));
      String token =
          issuer.sign(
              issuer
                  .claims("shop", scope)
                  .claim("scp", scp == null ? null : List.of(scp))
                  .claim("roles", role == null ? null : List.of(role)));
      for (Scope wanted : Scope.values()) {
        Throwable refusal =
            catchThrowable(() -> authorizer.admit("Bearer " + token, List.of(), Set.of(wanted)));
        if (allowed.contains(wanted.name())) {
          assertThat(refusal).isNull();
        } else {
          assertThat(refusal).hasMessageContaining("lacks the scope " + wanted);
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          org                      | {"org": ["shop"]}                            | shop
          org                      | {"org": []}                                  |
          org                      | {"org": ["shop", "bank"]}                    |
          app.org.id               | {"app": {"org": {"id": "shop"}}}             | shop
          app.org                  | {"app": "shop"}                              |
          app.org                  | {"app.org": "shop", "app": {"org": "bank"}}  | shop
          https://example.com/a.id | {"https://example.com/a": {"id": ["shop"]}}  | shop
          """)
  void aTenantClaimMayBeNestedOrAnArrayOfOne(String claim, String json, String tenant)
      throws IOException, ParseException {
    try (Issuer issuer = new Issuer()) {
      Authorizer authorizer =
          authorizer(
              new IdentitySettings.Oidc(issuer.url(), Issuer.AUDIENCE, claim, "groups", List.of()));
      JWTClaimsSet.Builder claims = issuer.claims(null, "");
      JWTClaimsSet.parse(json).getClaims().forEach(claims::claim);
      String token = issuer.sign(claims);

      if (tenant == null) {
        assertThatThrownBy(() -> tenantOf(token, authorizer))
            .hasMessageContaining("names no tenant");
      } else {
        assertThat(tenantOf(token, authorizer)).isEqualTo(tenant);
      }
    }
  }

  @Test
  void aNewKeyMayHaveAnotherAlgorithm() throws IOException, JOSEException {
    try (Issuer issuer = new Issuer()) {
      Authorizer authorizer =
          authorizer(
              new IdentitySettings.Oidc(issuer.url(), Issuer.AUDIENCE, "org", "groups", List.of()));
      assertThat(tenantOf(issuer.sign(issuer.claims("old", "")), authorizer)).isEqualTo("old");

      issuer.rotateToEllipticCurve();

      assertThat(tenantOf(issuer.sign(issuer.claims("new", "")), authorizer)).isEqualTo("new");
    }
  }

  @Test
  void everyCallerOfAnOpenServerIsAnonymous() {
    Authorizer authorizer = authorizer(null);
    assertThat(authorizer.admit(null, List.of(), Set.of(Scope.QUERY)))
        .isEqualTo(new Identity(TenantId.DEFAULT, "anonymous", null));
  }

  private static String tenantOf(String token, Authorizer authorizer) {
    return authorizer.admit("Bearer " + token, List.of(), Set.of(Scope.QUERY)).tenant().value();
  }

  private static Authorizer authorizer(IdentitySettings.Oidc oidc) {
    return new Authorizer(
        oidc == null
            ? TestSettings.of(IdentitySettings.class)
            : TestSettings.of(
                IdentitySettings.class,
                "oidc-issuer=" + oidc.issuer(),
                "oidc-audience=" + oidc.audience(),
                "oidc-tenant-claim=" + oidc.tenantClaim()),
        Clock.systemUTC());
  }
}
