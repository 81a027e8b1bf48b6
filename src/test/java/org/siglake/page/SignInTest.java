package org.siglake.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.security.OtherIndexes;
import org.siglake.testing.Api;
import org.siglake.testing.TestServer;

/** A browser signs in through a real Keycloak. */
@Tag("services")
class SignInTest {
  private static Keycloak keycloak;
  private static TestServer server;
  private static OtherIndexes others;
  private static Chromium chromium;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    keycloak = new Keycloak();
    server =
        TestServer.start(
            directory.resolve("data"),
            "--auth-tokens=owner",
            "--audit-flush-secs=1",
            "--oidc-issuer=" + keycloak.issuer(),
            "--oidc-audience=siglake",
            "--oidc-client-id=siglake-page",
            "--oidc-group=shop=query:shop-*");
    others = new OtherIndexes(new Api(server, "owner"));
    keycloak.start(directory, server.queryUrl());
    chromium = new Chromium();
  }

  @AfterAll
  static void stop() {
    keycloak.close();
    server.close();
    chromium.close();
  }

  @Test
  void limitedUserComesBackToTheLinkAndGetsNothingOfAnotherIndex() {
    try (Tab tab = signIn("shop", "/#text=opened")) {
      tab.expectMessages("cart opened");
      assertThat(tab.page.url()).contains("text=opened").doesNotContain("code=");
      tab.expect(".caller")
          .hasAttribute("title", "shop@example.com, of the tenant default, limited to shop-*");
      tab.press("Indexes");
      tab.expect("[data-index] th").hasText(new String[] {"shop-web"});

      // The server gives an expired token a minute more.
      others.assertHiddenFrom(new Api(server, token(tab)));
    }
  }

  @Test
  void renewsItsTokenAgainAndAgainAndSignsOutAtTheIssuerToo() {
    try (Tab tab = signIn("shop", "/#live=1&range=15m")) {
      tab.expectMessages("cart opened");
      for (int i = 0; i < 2; i++) {
        tab.page.waitForFunction(
            "old => sessionStorage.getItem('siglake.token') !== old", token(tab));
      }
      assertThat(new Api(server, token(tab)).get("caller").get("email").asString())
          .isEqualTo("shop@example.com");

      tab.press("Sign out");

      tab.expect("dialog h1").hasText("Sign in to Siglake");
      assertThat(tab.page.evaluate("sessionStorage.length")).isEqualTo(0);
      tab.press("Sign in");
      tab.expect("#password").isVisible();
      tab.accountFor(401);
    }
  }

  @Test
  void userInNoMappedGroupIsToldSo() {
    try (Tab tab = signIn("strangers", "/")) {
      tab.expect("[role=alert]").containsText("lacks the scope siglake:query");
      tab.accountFor(403);
    }
  }

  @Test
  void answerToASignInThatThisTabDidNotBeginIsRefused() {
    try (Tab tab = chromium.newTab()) {
      tab.page.navigate(server.queryUrl() + "/?code=planted&state=planted");

      tab.expect("dialog [role=alert]").containsText("was not begun in this tab");
      tab.accountFor(401);
    }
  }

  private static Tab signIn(String user, String link) {
    Tab tab = chromium.newTab();
    tab.page.navigate(server.queryUrl() + link);
    tab.press("Sign in");
    tab.find("#username").fill(user);
    tab.find("#password").fill(Keycloak.PASSWORD);
    tab.accountFor(401);
    tab.keys("Enter");
    return tab;
  }

  private static String token(Tab tab) {
    return (String) tab.page.evaluate("sessionStorage.getItem('siglake.token')");
  }
}
