package org.siglake.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jwt.JWTClaimsSet;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.IndexLimit;
import org.siglake.testing.Api;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestServer;
import org.siglake.testing.TestSettings;
import tools.jackson.databind.JsonNode;

/** Tokens and groups that are for some indexes only. */
class IndexLimitsTest {
  private static final String TOKENS =
      """
      [{"token": "owner", "subject": "owner"},
       {"token": "shop", "subject": "shop", "indexes": ["shop-*"]},
       {"token": "none", "subject": "none", "indexes": []},
       {"token": "shrinking", "subject": "shrinking", "indexes": [%s]}]""";

  private static Issuer issuer;
  private static Path tokens;
  private static TestServer server;
  private static OtherIndexes others;
  private static Api owner;
  private static Api shop;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    issuer = new Issuer();
    tokens =
        Files.writeString(
            directory.resolve("tokens.json"), TOKENS.formatted("\"shop-*\", \"payroll\""));
    server =
        TestServer.start(
            directory.resolve("data"),
            "--auth-tokens-file=" + tokens,
            "--audit-flush-secs=1",
            "--oidc-issuer=" + issuer.url(),
            "--oidc-audience=" + Issuer.AUDIENCE,
            "--oidc-group=cn=shop,dc=example=query,admin:shop-*",
            "--oidc-group=readers=siglake:query;hr=query:payroll");
    owner = new Api(server, "owner");
    shop = new Api(server, "shop");
    others = new OtherIndexes(owner);
  }

  @AfterAll
  static void stop() {
    server.close();
    issuer.close();
  }

  @Test
  void limitedTokenGetsNothingOfAnotherIndex() {
    others.assertHiddenFrom(shop);
  }

  @Test
  void limitedAdminChangesOnlyItsOwnIndexes() {
    assertThat(shop.send("POST", "indexes", Map.of("index_id", "shop-new")).statusCode())
        .isEqualTo(201);

    assertThat(shop.refusal(403, "POST", "indexes", Map.of("index_id", "other")))
        .isEqualTo("The token is not for \"other\": it is limited to the indexes [shop-*].");
    shop.refusal(403, "DELETE", "indexes/payroll", "");
    shop.refusal(403, "GET", "indexes/payroll", "");
    shop.refusal(403, "PUT", "indexes/query_audit", Map.of("retention", Map.of("period_secs", 1)));
    shop.refusal(403, "DELETE", "lost-rows/payroll/1", "");
    shop.refusal(403, "DELETE", "index-templates/hr", "");
    assertThat(
            shop.refusal(
                403,
                "POST",
                "delete-tasks",
                Map.of("index_id", "payroll", "predicate_sql", "true")))
        .isEqualTo("This route is about all indexes, and the token is limited to [shop-*].");
    shop.refusal(409, "PUT", "saved-searches/pay", Map.of("name", "Mine", "index", "shop-web"));
    shop.refusal(404, "DELETE", "alert-rules/pay", "");
  }

  @Test
  void limitedSenderWritesOnlyToItsOwnIndexes() {
    String body =
        "{\"index\": {\"_index\": \"shop-later\"}}\n{}\n{\"index\": {\"_index\": \"payroll\"}}\n{}\n";
    String[] headers = {"Authorization", "Bearer shop", "Content-Type", "application/json"};

    assertThat(
            TestServer.expect(200, server.postIngest("/_bulk", body, headers))
                .get("items")
                .findValues("status"))
        .extracting(JsonNode::asInt)
        .containsExactly(201, 403);
    for (String path : List.of("/v1/logs", "/v1/traces", "/loki/api/v1/push", "/payroll/_doc")) {
      assertThat(server.postIngest(path, "{}", headers).statusCode()).as(path).isEqualTo(403);
    }
  }

  @Test
  void tokenWithoutAnyIndexGetsEmptyAnswers() {
    Api none = new Api(server, "none");

    for (String query :
        List.of(
            "SHOW TABLES",
            "SELECT table_name FROM information_schema.tables",
            "SELECT column_name FROM information_schema.columns")) {
      assertThat(none.post("sql", Map.of("query", query)).get("rows")).as(query).isEmpty();
    }
    assertThat(none.get("/loki/api/v1/labels").path("data")).isEmpty();
  }

  @Test
  void eachScopeOfAGroupKeepsItsOwnLimit() {
    Api both = member(claims -> claims.claim("groups", List.of("readers", "cn=shop,dc=example")));

    both.post("sql", Map.of("query", "SELECT * FROM payroll"));
    both.refusal(403, "DELETE", "indexes/payroll", "");
    assertThat(both.send("POST", "indexes", Map.of("index_id", "shop-of-a-group")).statusCode())
        .isEqualTo(201);
  }

  @Test
  void groupsAddUpWithinTheTokensOwnScopesAndLimit() {
    List<String> groups = List.of("hr", "cn=shop,dc=example");

    assertThat(member(claims -> claims.claim("groups", groups)).get("caller").get("indexes"))
        .extracting(JsonNode::asString)
        .containsExactlyInAnyOrder("shop-*", "payroll");
    assertThat(
            member(
                    claims ->
                        claims.claim("groups", groups).claim("siglake_indexes", "shop-web events"))
                .get("caller")
                .get("indexes"))
        .extracting(JsonNode::asString)
        .containsExactly("shop-web");
    assertThat(
            member(
                    claims ->
                        claims
                            .claim("groups", groups)
                            .claim("scope", "siglake:query siglake:ingest"))
                .get("caller")
                .get("scopes"))
        .extracting(JsonNode::asString)
        .containsExactly("siglake:query");
    assertThat(
            member(claims -> claims.claim("groups", "strangers").claim("scope", "siglake:query"))
                .refusal(403, "GET", "tables", ""))
        .contains("lacks the scope");
  }

  @Test
  void streamHasOnlyAllowedRowsAndEndsWhenItsTokenShrinks() throws Exception {
    HttpResponse<Stream<String>> stream =
        TestServer.send(
            "GET",
            server.ingestUrl() + "/api/v1/stream",
            new byte[0],
            HttpResponse.BodyHandlers.ofLines(),
            "Authorization",
            "Bearer shrinking");
    owner.bulk("/events/_bulk", List.of(Map.of("message", "classified too")));
    owner.bulk("/shop-stream/_bulk", List.of(Map.of("message", "allowed")));
    Path next = Files.writeString(tokens.resolveSibling("next"), TOKENS.formatted("\"shop-*\""));
    Files.move(next, tokens, StandardCopyOption.ATOMIC_MOVE);

    String events =
        CompletableFuture.supplyAsync(() -> stream.body().collect(Collectors.joining("\n")))
            .get(60, TimeUnit.SECONDS);

    assertThat(events).contains("allowed", "fewer indexes").doesNotContain("classified");
  }

  @Test
  void limitThatCoversAnotherAllowsAllThatItDoes() {
    Random random = Seeds.random();
    for (int i = 0; i < 20_000; i++) {
      IndexLimit one = IndexLimit.of(List.of(word(random, "ab*"), word(random, "ab*")));
      IndexLimit other = IndexLimit.of(List.of(word(random, "ab*")));
      IndexId index = new IndexId(word(random, "ab"));

      assertThat(one.covers(other) && other.allows(index) && !one.allows(index))
          .as("%s %s %s", one, other, index)
          .isFalse();
      assertThat(one.and(other).allows(index) && !(one.allows(index) && other.allows(index)))
          .isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      oidc-group=shop               | is not GROUP=SCOPES
      oidc-group=shop=read          | is no scope: use
      oidc-group=shop=query:        | is not GROUP=SCOPES
      oidc-group=shop=query:Shop-*  | Invalid index "Shop-*"
      oidc-group=shop=query         | JWTs need both
      oidc-client-id=page           | could delete every index
      """)
  void unsafeOrMistypedSettingStopsTheStart(String setting, String message) {
    assertThatThrownBy(() -> TestSettings.of(IdentitySettings.class, setting))
        .hasStackTraceContaining(message);
  }

  private static String word(Random random, String letters) {
    return random
        .ints(1 + random.nextInt(4), 0, letters.length())
        .mapToObj(at -> letters.substring(at, at + 1))
        .collect(Collectors.joining());
  }

  private static Api member(UnaryOperator<JWTClaimsSet.Builder> claims) {
    return new Api(server, issuer.sign(claims.apply(issuer.claims(null, "openid"))));
  }
}
