package org.siglake.tenancy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.model.TenantId;
import org.siglake.testing.TestSettings;

/** Whom a request is recorded for. */
class IdentityTest {
  @Test
  void aJwtGivesItsSubjectAndItsEmailIfThatIsText() throws IOException {
    try (Issuer issuer = new Issuer();
        Authorizer authorizer =
            authorizer(new IdentitySettings.Oidc(issuer.url(), Issuer.AUDIENCE, "org"))) {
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
    "openid siglake:ingest, , INGEST",
    "openid, siglake:query, QUERY",
    "'siglake:query,siglake:admin', , QUERY ADMIN",
    "siglake:read, , ''",
    "openid profile, , INGEST QUERY ADMIN"
  })
  void aJwtThatListsAnyScopeOfOursIsHeldToThem(String scope, String scp, String allowed)
      throws IOException {
    try (Issuer issuer = new Issuer();
        Authorizer authorizer =
            authorizer(new IdentitySettings.Oidc(issuer.url(), Issuer.AUDIENCE, "org"))) {
      String token =
          issuer.sign(issuer.claims("shop", scope).claim("scp", scp == null ? null : List.of(scp)));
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

  @Test
  void everyCallerOfAnOpenServerIsAnonymous() {
    try (Authorizer authorizer = authorizer(null)) {
      assertThat(authorizer.admit(null, List.of(), Set.of(Scope.QUERY)))
          .isEqualTo(new Identity(TenantId.DEFAULT, "anonymous", null));
    }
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
