package org.siglake.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.LogsServiceGrpc;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.loki.TailReader;
import org.siglake.security.tokens.StaticTokens;
import org.siglake.testing.EventStream;
import org.siglake.testing.TestServer;
import org.siglake.testing.TestSettings;

class StaticTokensTest {
  private static final String READER =
      "{\"token\":\"reads\",\"subject\":\"dashboard\",\"tenant\":\"acme\"}";

  private static TestServer server;
  private static Path file;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    file = Files.writeString(directory.resolve("tokens.json"), "[" + READER + "]");
    server =
        TestServer.start(
            directory,
            "--auth-tokens=one, t:wo",
            "--auth-tokens-file=" + file,
            "--trust-scope-header");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static int probe(String authorization) {
    return TestServer.get(server.ingestUrl() + "/", "Authorization", authorization).statusCode();
  }

  private static HttpResponse<String> count(String... headers) {
    byte[] query = "{\"query\":\"SELECT count(*) AS n FROM events\"}".getBytes(UTF_8);
    return TestServer.send("POST", server.queryUrl() + "/api/v1/sql", query, headers);
  }

  @ParameterizedTest
  @CsvSource({
    "Bearer, one, false, 200", "bearer, t:wo, false, 200", "ApiKey, one, false, 200",
        "ApiKey, id:one, true, 200",
    "Basic, anyone:t:wo, true, 200", "Basic, one:wrong, true, 401", "Basic, one, false, 401",
        "Basic, x:, true, 401",
    "Bearer, on, false, 401", "Bearer, '', false, 401", "Digest, one, false, 401"
  })
  void takesATokenInEachWayThatShippersSendOne(
      String scheme, String secret, boolean encoded, int status) {
    assertThat(
            probe(
                scheme
                    + " "
                    + (encoded
                        ? Base64.getEncoder().encodeToString(secret.getBytes(UTF_8))
                        : secret)))
        .isEqualTo(status);
  }

  @Test
  void trustedHeaderChoosesWhereRowsGoButNeverWhatIsRead() {
    String body = bulkBody(List.of("{}"));
    expect(
        200,
        server.postIngest(
            "/events/_bulk", body, "Authorization", "Bearer one", "X-Scope-OrgID", "acme"));
    expect(
        403,
        server.postIngest(
            "/events/_bulk", body, "Authorization", "Bearer reads", "X-Scope-OrgID", "other"));

    assertThat(expect(200, count("Authorization", "Bearer reads")).at("/rows/0/n").asInt()).isOne();
    assertThat(expect(200, count("Authorization", "Bearer one")).at("/rows/0/n").asInt()).isZero();
    expect(403, count("Authorization", "Bearer one", "X-Scope-OrgID", "acme"));
  }

  @Test
  void liveTailEndsWhenItsTokenIsRevoked() throws IOException {
    Files.writeString(file, "[" + READER + ",{\"token\":\"tail\",\"subject\":\"s\"}]");
    await().until(() -> probe("Bearer tail") == 200);
    try (EventStream tail = EventStream.open(server, "", "Authorization", "Bearer tail")) {
      Files.writeString(file, "[" + READER + "]");

      EventStream.Event last = tail.next();
      assertThat(last.type()).isEqualTo("end");
      assertThat(last.data().get("reason").asString()).isEqualTo("The token is not known here.");
    }
  }

  @Test
  void fileIsReadAgainWhenItChanges() throws IOException {
    Files.writeString(file, "[" + READER + ",{\"token\":\"new\",\"subject\":\"s\"}]");
    await().until(() -> probe("Bearer new") == 200);
    Files.writeString(file, "[" + READER + "]");
    await().until(() -> probe("Bearer new") == 401);
  }

  @Test
  void tokenThatListsAScopeIsHeldToItWithNoFlag() throws IOException {
    String shipper = "{\"token\":\"ships\",\"subject\":\"s\",\"scopes\":[\"siglake:ingest\"]}";
    Files.writeString(file, "[" + READER + "," + shipper + "]");
    await().until(() -> probe("Bearer ships") == 200);

    String[] token = {"Authorization", "Bearer ships"};
    assertThat(expect(403, count(token)).get("error").asString()).contains("siglake:query");
    String api = server.queryUrl() + "/api/v1";
    expect(403, TestServer.send("DELETE", api + "/indexes/app", new byte[0], token));
    expect(403, TestServer.send("POST", api + "/delete-tasks", "{}".getBytes(UTF_8), token));
  }

  @Test
  void tokenThatABrokenOrMissingFileLacksIsRefusedAndAShipperIsToldToRetry() throws IOException {
    Files.writeString(file, "[" + READER + ",{\"token\":\"read\",\"subject\":\"s\"}]");
    await().until(() -> probe("Bearer read") == 200);
    try {
      Files.writeString(file, "[" + READER + ",]");
      await().until(() -> probe("Bearer read") == 429);
      expect(401, count("Authorization", "Bearer read"));
      expect(200, count("Authorization", "Bearer reads"));
      String[] otlp = {"Authorization", "Bearer read", "Content-Type", "application/json"};
      expect(503, server.postIngest("/v1/logs", "{}", otlp));
      assertThat(export("Bearer read")).isEqualTo(Status.Code.UNAVAILABLE);
      assertThat(server.metric("siglake_auth_token_file_broken")).isOne();

      Files.delete(file);
      await().until(() -> probe("Bearer reads") == 429);
      expect(401, count("Authorization", "Bearer reads"));
      expect(200, count("Authorization", "Bearer one"));
    } finally {
      Files.writeString(file, "[" + READER + "]");
      await().until(() -> probe("Bearer read") == 401 && probe("Bearer reads") == 200);
    }
    assertThat(export("Bearer read")).isEqualTo(Status.Code.UNAUTHENTICATED);
    assertThat(server.metric("siglake_auth_token_file_broken")).isZero();
  }

  @Test
  void webSocketNeedsAReadersTokenAndEndsWithIt() throws IOException {
    String tail = server.queryUrl() + "/loki/api/v1/tail?query=%7Ba%3D%22b%22%7D";
    Files.writeString(file, "[" + READER + ",{\"token\":\"tails\",\"subject\":\"s\"}]");
    await().until(() -> probe("Bearer tails") == 200);
    assertThat(refusalOf(tail)).isEqualTo(401);
    assertThat(refusalOf(tail, "Authorization", "Bearer tails", "X-Scope-OrgID", "other"))
        .isEqualTo(403);
    assertThat(refusalOf(tail, "Authorization", "Bearer tails", "Origin", "http://page.test"))
        .isEqualTo(403);

    try (TailReader reader = TailReader.open(tail, "Authorization", "Bearer tails")) {
      Files.writeString(file, "[" + READER + "]");
      await().until(reader::closing, "1008 The token is not known here."::equals);
    }
  }

  private static int refusalOf(String url, String... headers) {
    Throwable refusal = catchThrowable(() -> TailReader.open(url, headers)).getCause();
    return ((WebSocketHandshakeException) refusal).getResponse().statusCode();
  }

  private static Status.Code export(String authorization) {
    Metadata headers = new Metadata();
    headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), authorization);
    ManagedChannel channel = server.openGrpcChannel();
    try {
      LogsServiceGrpc.newBlockingStub(channel)
          .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
          .export(ExportLogsServiceRequest.getDefaultInstance());
      return Status.Code.OK;
    } catch (StatusRuntimeException e) {
      return e.getStatus().getCode();
    } finally {
      channel.shutdownNow();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[{\"token\":\"a\",\"subject\":\"s\",\"scopes\":[\"siglake:query\"]},] | true",
        "[{\"token\":\"\\u0061\" \"subject\":\"#1\" \"tenant\":null,\"scopes\":[\"siglake:query\"] | true",
        "[{\"token\":\"b\",\"subject\":\"s},{\"token\":\"a\",\"scopes\":[\"siglake:query\"]}] | true",
        "[{\"token\":\"ab\",\"subject\":\"a\",\"scopes\":[\"siglake:query\"]},] | false",
        "[ // {\"token\":\"a\",\"subject\":\"s\",\"scopes\":[\"siglake:query\"]} | false",
        "[ # {\"token\":\"a\",\"subject\":\"s\",\"scopes\":[\"siglake:query\"]} | false",
        "[/* {\"token\":\"a\",\"subject\":\"s\",\"scopes\":[\"siglake:query\"]} */] | false",
        "[{\"token\":\"a\",\"subject\":\"s\",\"scopes\":[\"siglake:ingest\",]}] | false",
        "[{\"token\":\"a\",\"tenant\":\"t\",\"scopes\":[\"siglake:query\"]},] | false",
        "[{\"token\":\"a\",\"scopes\":[\"siglake:query\"],\"disabled\":true}] | false",
        "[{\"token\":\"a\",\"scopes\":[\"siglake:query\"],tenant:shop}] | false",
        "'' | false"
      })
  void brokenFileKeepsOnlyAnEntryThatItsEditLeftAlone(
      String text, boolean kept, @TempDir Path directory) throws IOException {
    Path own =
        Files.writeString(
            directory.resolve("tokens.json"),
            "[{\"token\":\"a\",\"subject\":\"s\",\"scopes\":[\"siglake:query\"]}]");
    StaticTokens running =
        new StaticTokens(TestSettings.of(IdentitySettings.class, "auth-tokens-file=" + own));
    Files.writeString(own, text);

    running.reload();
    assertThat(running.isFileBroken()).isTrue();
    assertThat(running.find("a").isPresent()).isEqualTo(kept);
    assertThat(running.find("b")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hunter2 | line 1",
        "null | JSON array",
        "[{\"token\":\"a\",\"token\":\"hunter2\",\"subject\":\"s\"}] | line 1",
        "[{\"token\":\"a\",\"subject\":\"s\",\"scopes\":[1]}] | siglake:ingest",
        "[{\"token\":\"a\",\"subject\":\"s\",\"tenant\":\"hunter2+\"}] | entry 1 has an invalid tenant",
        "[{\"token\":\"hunter2\"}] | entry 1 needs a token and a subject",
        "[{\"hunter2\":1}] | JSON array of objects",
        "[{\"token\":\"a\",\"subject\":\"s\",\"scopes\":[\"hunter2\"]}] | siglake:ingest",
        "[{\"token\":\"hunter2\",\"subject\":\"s\"},{\"token\":\"hunter2\",\"subject\":\"t\"}] | entry 2 repeats"
      })
  void badFileStopsAStartButNotARunningServerAndIsNeverQuoted(
      String text, String message, @TempDir Path directory) throws IOException {
    Path own = Files.writeString(directory.resolve("tokens.json"), "[" + READER + "]");
    IdentitySettings settings = TestSettings.of(IdentitySettings.class, "auth-tokens-file=" + own);
    StaticTokens running = new StaticTokens(settings);
    Files.writeString(own, text);

    running.reload();
    assertThat(running.isFileBroken()).isTrue();
    assertThat(running.find("reads")).isEmpty();
    assertThatThrownBy(() -> new StaticTokens(settings))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }
}
