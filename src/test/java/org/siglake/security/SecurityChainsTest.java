package org.siglake.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.errors.SiglakeException;
import org.siglake.http.ErrorFormat;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.mapping.TimeRange;
import org.siglake.query.http.HttpQueries;
import org.siglake.search.Filter;
import org.siglake.sql.LogQuery;
import org.siglake.sql.Query;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.TestServer;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

class SecurityChainsTest {
  private static final String[] SHIPPER = {"Authorization", "Bearer ships"};
  private static final String[] READER = {"Authorization", "Bearer reads"};

  private static TestServer server;

  /** All of a protocol that the product has never heard of. No scan finds what a test nests. */
  @ServedOn({Port.INGEST, Port.QUERY})
  record Adapter(HttpQueries queries) {
    @Bean
    static SecurityFilterChain adapterChain(ChainBuilder chain) {
      return chain
          .on(Port.INGEST, Port.QUERY)
          .allow(Scope.INGEST, "/other/api/v1/push")
          .allow(Scope.QUERY, "/other/api/v1/labels", "/other/api/v1/volume", "/other/search")
          .errors(
              (failure, request) ->
                  ErrorFormat.start(failure.code().httpStatus(), failure)
                      .contentType(MediaType.TEXT_PLAIN)
                      .body("other: " + failure.getMessage()))
          .build();
    }

    @PostMapping(
        path = {
          "/other/api/v1/push",
          "/other/api/v1/labels",
          "/other/search",
          "/other/api/unstated"
        },
        produces = MediaType.TEXT_PLAIN_VALUE)
    String answer(TenantId tenant, @RequestParam(defaultValue = "") String mistake) {
      if (!mistake.isEmpty()) {
        throw SiglakeException.invalid(mistake);
      }
      return tenant.value();
    }

    @PostMapping("/other/api/v1/volume")
    void volume(Identity caller, HttpServletRequest request, HttpServletResponse response) {
      LogQuery.Result bySource = new LogQuery.Counts(null, List.of("source"));
      LogQuery counts =
          new LogQuery("events", TimeRange.ALL, Filter.everyRow(), "source:cart", bySource, 10);
      Query query =
          new Query(caller.access(), counts, false, Query.Limits.ofRows(10), Query.Engine.EMBEDDED);
      queries.serve(
          caller,
          request.getRequestURI(),
          request,
          response,
          call -> {
            List<Object> rows = new ArrayList<>();
            call.run(query, rows::add);
            queries.send(response, rows);
          });
    }
  }

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    Path tokens =
        Files.writeString(
            directory.resolve("tokens.json"),
            """
            [{"token": "ships", "subject": "s", "tenant": "shop", "scopes": ["siglake:ingest"]},
             {"token": "reads", "subject": "r", "tenant": "shop", "scopes": ["siglake:query"]}]
            """);
    server =
        TestServer.startRole(
            "serve",
            directory,
            context -> context.registerBean(Adapter.class),
            "--auth-tokens-file=" + tokens);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static String post(String url, String... headers) {
    HttpResponse<String> answer = TestServer.send("POST", url, new byte[0], headers);
    assertThat(answer.headers().allValues("X-Elastic-Product")).isEmpty();
    return answer.statusCode() + " " + answer.body();
  }

  @Test
  void newReadRouteNeedsOnlyItsAdapter() {
    String url = server.queryUrl() + "/other/api/v1/labels";

    assertThat(post(url, READER)).isEqualTo("200 shop");
    assertThat(post(url)).startsWith("401 other: This server needs a token.");
    assertThat(post(url, SHIPPER))
        .isEqualTo("403 other: The token of \"s\" lacks the scope siglake:query.");
    assertThat(post(url + "?mistake=No.", READER)).isEqualTo("400 other: No.");
  }

  @Test
  void newReadRouteAsksTheQueryServiceFromAnyModule() {
    byte[] rows =
        TestServer.bulkBody(List.of("{\"service\":\"cart\"}", "{\"service\":\"cart\"}"))
            .getBytes(UTF_8);
    TestServer.send("POST", server.ingestUrl() + "/events/_bulk", rows, SHIPPER);

    assertThat(post(server.queryUrl() + "/other/api/v1/volume", READER))
        .isEqualTo("200 [[\"cart\",2]]");
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void oversizedTokenIsRefusedWithoutAnErrorInTheLog(CapturedOutput log) {
    String[] token = {"Authorization", "Bearer " + "x".repeat(70_000)};
    String url = server.queryUrl() + "/api/v1/sql";

    assertThat(TestServer.send("POST", url, new byte[10], token).statusCode()).isEqualTo(400);
    assertThat(post(server.queryUrl() + "/other/api/v1/labels", READER)).isEqualTo("200 shop");
    assertThat(log).doesNotContain("ERROR");
  }

  @Test
  void elasticsearchLeavesTheIngestPortsOtherPathsToTheirAdapters() {
    String other = server.ingestUrl() + "/other";

    assertThat(post(other + "/api/v1/push", SHIPPER)).isEqualTo("200 shop");
    assertThat(post(other + "/api/v1/push")).startsWith("401 other:");
    assertThat(post(other + "/api/v1/unknown")).contains("404", "each have a port of their own");
    for (String likeAnIndexAndAType : List.of("/search", "/search/")) {
      assertThat(post(other + likeAnIndexAndAType, READER)).isEqualTo("200 shop");
      assertThat(post(other + likeAnIndexAndAType, SHIPPER)).startsWith("403 other:");
    }
  }

  @Test
  void routeThatNoChainStatesDoesNotExist() {
    for (String port : List.of(server.ingestUrl(), server.queryUrl())) {
      for (String[] token : List.of(SHIPPER, READER, new String[0])) {
        assertThat(post(port + "/other/api/unstated", token)).startsWith("404 ");
      }
    }
  }

  @Test
  void eachProtocolRefusesInItsOwnShape() {
    assertThat(expect(401, server.postIngest("/_bulk", "")).at("/error/type").asString())
        .isEqualTo("security_exception");
    assertThat(expect(401, server.postIngest("/v1/logs", "")).get("code").asInt()).isEqualTo(16);
    String query = server.queryUrl();
    assertThat(expect(401, TestServer.get(query + "/iceberg/v1/config")).at("/error/code").asInt())
        .isEqualTo(401);
    assertThat(expect(401, TestServer.get(query + "/api/v1/lanes")).get("error").asString())
        .contains("needs a token");
  }

  @ParameterizedTest
  @CsvSource({"50%25, 50%", "a%3Bb, a;b", "a%2Eb, a.b", "caf%C3%A9, café"})
  void documentsIdMayHaveWhatAStrictFirewallRefuses(String sent, String id) {
    assertThat(
            expect(201, server.postIngest("/events/_doc/" + sent, "{}", SHIPPER))
                .get("_id")
                .asString())
        .isEqualTo(id);
  }

  @Test
  void answerHasNoCookieAndNoneOfSpringSecuritysHeaders() {
    assertThat(TestServer.get(server.queryUrl() + "/api/v1/lanes", READER).headers().map().keySet())
        .isSubsetOf("content-type", "content-length", "transfer-encoding", "date");
  }

  @Test
  void optionsNeedsNoTokenAndAWrongMethodIsNamed() {
    String url = server.queryUrl() + "/api/v1/sql";

    assertThat(TestServer.send("OPTIONS", url, new byte[0]).headers().firstValue("Allow"))
        .hasValueSatisfying(methods -> assertThat(methods).contains("POST"));
    expect(405, TestServer.get(url, READER));
  }
}
