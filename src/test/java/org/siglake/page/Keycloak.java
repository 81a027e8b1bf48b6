package org.siglake.page;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.springframework.test.util.TestSocketUtils;

/**
 * The Keycloak that SIGLAKE_TEST_KEYCLOAK names, built for {@code --db=dev-mem}, with one realm.
 */
final class Keycloak implements AutoCloseable {
  static final String PASSWORD = "test-password";

  /** Each user is in the group of its name. A token lasts four seconds. */
  private static final String REALM =
      """
      {"realm": "team", "enabled": true, "accessTokenLifespan": 4, "revokeRefreshToken": true,
       "groups": [{"name": "shop"}, {"name": "strangers"}],
       "users": [%s],
       "clients": [{"clientId": "siglake-page", "publicClient": true,
         "redirectUris": ["%s/"], "webOrigins": ["+"],
         "attributes": {"pkce.code.challenge.method": "S256", "post.logout.redirect.uris": "+"},
         "protocolMappers": [
           {"name": "audience", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper",
            "config": {"included.custom.audience": "siglake", "access.token.claim": "true"}},
           {"name": "groups", "protocol": "openid-connect", "protocolMapper": "oidc-group-membership-mapper",
            "config": {"claim.name": "groups", "full.path": "false", "access.token.claim": "true"}}]}]}""";

  private static final String USER =
      """
      {"username": "%1$s", "enabled": true, "email": "%1$s@example.com", "firstName": "Test", "lastName": "User",
       "groups": ["%1$s"], "credentials": [{"type": "password", "value": "%2$s"}]}""";

  private final int port = TestSocketUtils.findAvailableTcpPort();
  private Process process;

  String issuer() {
    return "http://127.0.0.1:" + port + "/realms/team";
  }

  void start(Path directory, String page) throws IOException {
    String users = USER.formatted("shop", PASSWORD) + "," + USER.formatted("strangers", PASSWORD);
    Path log = directory.resolve("keycloak.log");
    String home =
        requireNonNull(
            System.getenv("SIGLAKE_TEST_KEYCLOAK"),
            "Set SIGLAKE_TEST_KEYCLOAK, as .ci/service-tests does");
    Files.writeString(
        Files.createDirectories(Path.of(home, "data", "import")).resolve("team-realm.json"),
        REALM.formatted(users, page));
    ProcessBuilder command =
        new ProcessBuilder(
            home + "/bin/kc.sh",
            "start",
            "--optimized",
            "--import-realm",
            "--cache=local",
            "--http-enabled=true",
            "--hostname-strict=false",
            "--http-host=127.0.0.1",
            "--http-port=" + port);
    command.environment().put("JAVA_OPTS_APPEND", "-XX:TieredStopAtLevel=1");
    process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> !process.isAlive() || Files.readString(log).contains("Listening on"));
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  @Override
  public void close() {
    if (process != null) {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
      process.onExit().join();
    }
  }
}
