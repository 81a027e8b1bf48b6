package org.siglake.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import com.nimbusds.jwt.PlainJWT;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.LogsServiceGrpc;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hc.client5.http.auth.AuthChallenge;
import org.apache.hc.client5.http.auth.ChallengeType;
import org.apache.hc.client5.http.impl.auth.AuthChallengeParser;
import org.apache.hc.core5.http.ParseException;
import org.apache.hc.core5.http.message.ParserCursor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.errors.SiglakeException;
import org.siglake.testing.EventStream;
import org.siglake.testing.SteppingClock;
import org.siglake.testing.TestServer;

class OidcTest {
  private static final String ALL = "siglake:ingest siglake:query siglake:admin";

  /** The routes that need no token, and what they answer. */
  private static final Map<String, Integer> OPEN =
      Map.of(
          "ingest/healthz",
          200,
          "ingest/readyz",
          200,
          "query/healthz",
          200,
          "query/readyz",
          200,
          "query/",
          200,
          "query/page/x",
          404,
          "query/page/settings.json",
          200);

  private static Issuer issuer;
  private static TestServer server;
  private static ManagedChannel channel;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    issuer = new Issuer();
    server =
        TestServer.start(
            directory,
            "--oidc-issuer=" + issuer.url(),
            "--oidc-audience=" + Issuer.AUDIENCE,
            "--oidc-tenant-claim=org",
            "--require-scopes",
            "--trust-scope-header",
            "--commit-max-age-secs=3600");
    channel = server.openGrpcChannel();
  }

  @AfterAll
  static void stop() {
    channel.shutdownNow();
    server.close();
    issuer.close();
  }

  private static String token(String tenant) {
    return issuer.sign(issuer.claims(tenant, ALL));
  }

  private static HttpResponse<String> call(
      String token, String method, String url, String body, String... headers) {
    List<String> all = new ArrayList<>(List.of(headers));
    if (token != null) {
      all.addAll(List.of("Authorization", "Bearer " + token));
    }
    return TestServer.send(method, url, body.getBytes(UTF_8), all.toArray(String[]::new));
  }

  private static HttpResponse<String> sql(String token, String query) {
    return call(
        token,
        "POST",
        server.queryUrl() + "/api/v1/sql",
        TestServer.JSON.writeValueAsString(Map.of("query", query)));
  }

  private static String grpc(String token, String... scopeHeader) {
    Metadata headers = new Metadata();
    Stream.ofNullable(token)
        .forEach(
            value ->
                headers.put(
                    Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER),
                    "Bearer " + value));
    Stream.of(scopeHeader)
        .forEach(
            value ->
                headers.put(
                    Metadata.Key.of("x-scope-orgid", Metadata.ASCII_STRING_MARSHALLER), value));
    ExportLogsServiceRequest.Builder export = ExportLogsServiceRequest.newBuilder();
    export.addResourceLogsBuilder().addScopeLogsBuilder().addLogRecordsBuilder();
    try {
      LogsServiceGrpc.newBlockingStub(channel)
          .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
          .export(export.build());
      return "OK";
    } catch (StatusRuntimeException e) {
      return e.getStatus().getCode().name();
    }
  }

  private static void assertEveryRouteGives(int status, String token, String... headers) {
    List<Route> routes =
        Route.allOf(server).stream().filter(route -> !route.port().equals("metrics")).toList();
    assertThat(routes)
        .extracting(Route::path)
        .contains(
            "/loki/api/v1/push",
            "/loki/api/v1/tail",
            "/api/v1/jaeger/x/api/v3/traces/x",
            "/api/v1/patterns",
            "/mcp")
        .hasSizeGreaterThan(50);
    for (Route route : routes) {
      assertThat(
              call(
                      token,
                      route.method(),
                      server.addresses().get(route.port()) + route.path(),
                      "",
                      headers)
                  .statusCode())
          .as("%s", route)
          .isEqualTo(OPEN.getOrDefault(route.port() + route.path(), status));
    }
  }

  static Stream<String[]> badTokens() {
    Date past = Date.from(Instant.now().minusSeconds(600));
    return Stream.of(
        new String[] {"none", null},
        new String[] {"no JWT", "secret"},
        new String[] {"expired", issuer.sign(issuer.claims("a", ALL).expirationTime(past))},
        new String[] {"no expiry", issuer.sign(issuer.claims("a", ALL).expirationTime(null))},
        new String[] {"wrong audience", issuer.sign(issuer.claims("a", ALL).audience("other"))},
        new String[] {
          "wrong issuer", issuer.sign(issuer.claims("a", ALL).issuer(issuer.url() + "/other"))
        },
        new String[] {"wrong key", issuer.forge(issuer.claims("a", ALL))},
        new String[] {"alg none", new PlainJWT(issuer.claims("a", ALL).build()).serialize()});
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("badTokens")
  void everyRouteRefusesABadToken(String kind, String token) {
    assertEveryRouteGives(401, token);
    assertThat(grpc(token)).isEqualTo("UNAUTHENTICATED");
  }

  @Test
  void challengesInAFormThatIcebergsHttpClientReads() throws ParseException {
    String header = sql(null, "SELECT 1").headers().firstValue("WWW-Authenticate").orElseThrow();

    assertThat(
            AuthChallengeParser.INSTANCE.parse(
                ChallengeType.TARGET, header, new ParserCursor(0, header.length())))
        .extracting(AuthChallenge::getSchemeName)
        .containsExactly("Bearer", "Basic");
  }

  @Test
  void everyRouteRefusesAnotherTenantsTokenAnUnusableClaimAndNoScope() {
    assertEveryRouteGives(403, token("other"), "X-Scope-OrgID", "acme");
    assertThat(grpc(token("other"), "acme")).isEqualTo("PERMISSION_DENIED");
    for (Object claim : Arrays.asList(null, "../acme", 7, List.of("acme", "other"))) {
      assertEveryRouteGives(403, issuer.sign(issuer.claims(claim, ALL)));
    }
    assertEveryRouteGives(403, issuer.sign(issuer.claims("acme", "openid")));
    assertEveryRouteGives(400, token("acme"), "X-Scope-OrgID", "a/b");
    assertEveryRouteGives(400, token("acme"), "X-Scope-OrgID", "acme", "X-Scope-OrgID", "other");
    assertThat(grpc(token("acme"), "other", "acme")).isEqualTo("INVALID_ARGUMENT");
  }

  @ParameterizedTest
  @CsvSource({
    "siglake:ingest, 200 403 403 403",
    "siglake:query, 403 200 200 403",
    "siglake:admin, 403 403 200 404"
  })
  void eachScopeAllowsItsOwnRoutesAlone(String scope, String statuses) {
    String token = issuer.sign(issuer.claims("scoped", scope));
    assertThat(
            Stream.of(
                    call(
                        token,
                        "POST",
                        server.ingestUrl() + "/events/_bulk",
                        bulkBody(List.of("{}"))),
                    sql(token, "SELECT 1"),
                    call(token, "GET", server.queryUrl() + "/api/v1/indexes", ""),
                    call(token, "DELETE", server.queryUrl() + "/api/v1/indexes/absent", ""))
                .map(answer -> String.valueOf(answer.statusCode()))
                .collect(Collectors.joining(" ")))
        .isEqualTo(statuses);
    assertThat(grpc(token)).isEqualTo(statuses.startsWith("200") ? "OK" : "PERMISSION_DENIED");
  }

  @Test
  void tokenOfEightKilobytesIsTakenOnEveryPort() {
    String token = issuer.sign(issuer.claims("large", ALL).claim("groups", "g".repeat(6000)));
    String basic = Base64.getEncoder().encodeToString(("user:" + token).getBytes(UTF_8));

    assertThat(token).hasSizeGreaterThan(8192);
    expect(200, sql(token, "SELECT 1"));
    expect(200, TestServer.get(server.ingestUrl() + "/", "Authorization", "Basic " + basic));
    assertThat(grpc(token)).isEqualTo("OK");
  }

  @Test
  void tenantSeesNothingOfOneWhoseIdDiffersOnlyInCase() {
    String owner = token("Shop");
    String other = token("shop");
    String template =
        """
        {"template_id": "secret", "index_id_patterns": ["secret-*"], "doc_mapping": {"timestamp_field": "t",
          "field_mappings": [{"name": "t", "type": "datetime", "required": true}, {"name": "n", "type": "long", "required": true}]}}
        """;
    expect(200, call(owner, "PUT", server.queryUrl() + "/api/v1/index-templates/secret", template));
    for (String target :
        List.of(
            "/secret-1/_bulk?commit=force", "/secret-1/_bulk", "/events/_bulk", "/secret/_bulk")) {
      expect(
          200,
          call(
              owner,
              "POST",
              server.ingestUrl() + target,
              bulkBody(List.of("{\"n\":1}", "{}")),
              "X-Scope-OrgID",
              "Shop"));
    }
    assertThat(grpc(owner)).isEqualTo("OK");

    Map.of("\"secret-1\"", 2, "\"*\"", 5, "events", 3, "rejected_documents", 1)
        .forEach(
            (table, rows) ->
                assertThat(expect(200, sql(owner, "SELECT * FROM " + table)).get("rows"))
                    .hasSize(rows));
    for (String table : List.of("events", "rejected_documents", "\"*\"")) {
      assertThat(expect(200, sql(other, "SELECT * FROM " + table)).get("rows")).isEmpty();
    }
    expect(400, sql(other, "SELECT * FROM \"secret-1\""));
    assertThat(expect(400, sql(other, "SELECT * FROM \"s*\"")).toString()).doesNotContain("secret");
    for (String list : List.of("indexes", "index-templates", "lanes")) {
      assertThat(call(owner, "GET", server.queryUrl() + "/api/v1/" + list, "").body())
          .contains("secret");
      assertThat(
              expect(200, call(other, "GET", server.queryUrl() + "/api/v1/" + list, "")).toString())
          .doesNotContain("secret");
    }
    for (String path : List.of("indexes/secret-1", "indexes/secret", "index-templates/secret")) {
      expect(404, call(other, "DELETE", server.queryUrl() + "/api/v1/" + path, ""));
    }
  }

  @Test
  void liveTailNeedsTheQueryScopeAndShowsOnlyItsOwnTenant() throws IOException {
    String sender = issuer.sign(issuer.claims("tail", "siglake:ingest"));
    expect(403, call(sender, "GET", server.ingestUrl() + "/api/v1/stream", ""));
    String reader = issuer.sign(issuer.claims("tail", "siglake:query"));
    try (EventStream tail = EventStream.open(server, "", "Authorization", "Bearer " + reader)) {
      String bulk = server.ingestUrl() + "/events/_bulk";
      expect(200, call(token("Tail"), "POST", bulk, bulkBody(List.of("{\"of\":\"Tail\"}"))));
      expect(200, call(sender, "POST", bulk, bulkBody(List.of("{\"of\":\"tail\"}"))));
      assertThat(tail.next().data().at("/row/of").asString()).isEqualTo("tail");
    }
  }

  @Test
  void madeUpKeyIdsCannotFloodTheIssuerNorShutOutKnownKeys() throws IOException {
    SteppingClock clock = new SteppingClock();
    try (Issuer own = new Issuer()) {
      JwtCallers callers =
          new JwtCallers(
              new IdentitySettings.Oidc(own.url(), Issuer.AUDIENCE, "org", "groups", List.of()),
              clock);
      String known = own.sign(own.claims("a", ALL));
      String unknown = issuer.sign(own.claims("a", ALL));
      for (int i = 0; i < 50; i++) {
        assertThatThrownBy(() -> callers.find(unknown)).isInstanceOf(SiglakeException.class);
      }
      assertThat(own.requests()).isEqualTo(10);
      assertThat(callers.find(known)).isPresent();

      own.rotate();
      String rotated = own.sign(own.claims("a", ALL));
      assertThatThrownBy(() -> callers.find(rotated)).hasMessageEndingWith("Try again.");
      clock.advance(Duration.ofSeconds(5));
      assertThat(callers.find(rotated)).isPresent();
    }
  }

  @Test
  void newKeyIsTakenAtOnceAndAnIssuerThatIsDownMeansRetryNotRefusal() {
    String old = token("a");
    expect(200, sql(old, "SELECT 1"));
    issuer.rotate();
    issuer.setDown(true);
    try {
      assertThat(sql(token("a"), "SELECT 1").headers().firstValue("Retry-After")).isPresent();
      expect(429, call(token("a"), "POST", server.ingestUrl() + "/_bulk", ""));
    } finally {
      issuer.setDown(false);
    }
    expect(200, sql(token("a"), "SELECT 1"));
    expect(401, sql(old, "SELECT 1"));
  }
}
