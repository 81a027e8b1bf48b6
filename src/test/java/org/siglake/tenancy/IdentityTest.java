package org.siglake.tenancy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Whom a request is recorded for. */
class IdentityTest {
  @Test
  void aJwtGivesItsSubjectAndItsEmailIfThatIsText() throws IOException {
    try (Issuer issuer = new Issuer();
        Gate gate = gate(new IdentitySettings.Oidc(issuer.url(), Issuer.AUDIENCE, "org"))) {
      Function<Object, Identity> withEmail =
          email ->
              gate.admit(
                  "Bearer " + issuer.sign(issuer.claims("shop", "").claim("email", email)),
                  List.of(),
                  Set.of(Scope.QUERY));

      assertThat(withEmail.apply("tester@example.com"))
          .isEqualTo(new Identity(new TenantId("shop"), "tester", "tester@example.com"));
      assertThat(withEmail.apply(7).email()).isNull();
    }
  }

  @Test
  void everyCallerOfAnOpenServerIsAnonymous() {
    try (Gate gate = gate(null)) {
      assertThat(gate.admit(null, List.of(), Set.of(Scope.QUERY)))
          .isEqualTo(new Identity(TenantId.DEFAULT, "anonymous", null));
    }
  }

  private static Gate gate(IdentitySettings.Oidc oidc) {
    return new Gate(new IdentitySettings(oidc, List.of(), null, false, false), Clock.systemUTC());
  }
}
