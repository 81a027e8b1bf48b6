package org.siglake.saved;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.Api;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

class SavedSearchesTest {
  private static final Map<String, Object> ERRORS =
      Map.of("name", "Errors <b>", "index", "events", "search", "level:error");

  private static Path data;
  private static String flag;
  private static TestServer server;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    data = directory.resolve("data");
    flag =
        "--auth-tokens-file="
            + Files.writeString(
                directory.resolve("tokens.json"),
                """
        [{"token": "shop", "subject": "reader", "tenant": "shop", "scopes": ["siglake:query"]},
         {"token": "bank", "subject": "reader", "tenant": "bank"}]""");
    server = TestServer.startRole("query-server", data, flag);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void belongsToItsTenantAndOutlastsARestart() {
    JsonNode stored = shop().put("saved-searches/kept", ERRORS);
    server.close();
    server = TestServer.startRole("query-server", data, flag);

    assertThat(shop().get("saved-searches/kept")).isEqualTo(stored);
    assertThat(stored.get("name").asString()).isEqualTo("Errors <b>");
    assertThat(new Api(server, "bank").get("saved-searches")).isEmpty();
    assertThat(new Api(server, "bank").refusal(404, "DELETE", "saved-searches/kept", ""))
        .isEqualTo("There is no saved search \"kept\".");
  }

  @Test
  void changesOnlyAsItsEditorLastSawIt() {
    String path = "saved-searches/edited";
    HttpResponse<String> first = shop().send("PUT", path, ERRORS, "If-None-Match", "*");
    String etag = first.headers().firstValue("ETag").orElseThrow();

    shop().refusal(412, "PUT", path, ERRORS, "If-None-Match", "*");
    assertThat(shop().send("PUT", path, first.body(), "If-Match", etag).statusCode())
        .isEqualTo(200);
    assertThat(shop().refusal(412, "PUT", path, ERRORS, "If-Match", etag))
        .contains("reader saved it at");
    shop().refusal(412, "DELETE", path, "", "If-Match", etag);
    assertThat(shop().send("DELETE", path, "").statusCode()).isEqualTo(204);
    assertThat(shop().refusal(412, "PUT", path, ERRORS, "If-Match", "*")).contains("there is none");
  }

  @Test
  void oneOfManyEditorsAtOnceWins() {
    String etag = shop().put("saved-searches/raced", ERRORS).get("etag").asString();
    ExecutorService editors = Executors.newFixedThreadPool(8);
    List<CompletableFuture<Integer>> edits =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () ->
                            shop()
                                .send("PUT", "saved-searches/raced", ERRORS, "If-Match", etag)
                                .statusCode(),
                        editors))
            .limit(8)
            .toList();
    editors.shutdown();

    assertThat(edits)
        .extracting(CompletableFuture::join)
        .containsOnly(200, 412)
        .containsOnlyOnce(200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a     | {"index": "events"}                             | The key "name" is required
      a     | {"name": "a"}                                   | Give either "sql", or "index"
      a     | {"name": "a", "sql": "SELECT 1", "search": "b"} | Give either "sql", or "index"
      a     | {"name": "a", "index": "a b"}                   | Invalid index "a b"
      a     | {"name": "a", "index": "a", "query": "b"}       | Unknown key query
      a%20b | {"name": "a", "index": "a"}                     | Invalid id "a b"
      """)
  void mistakeIsNamed(String id, String body, String message) {
    assertThat(shop().refusal(400, "PUT", "saved-searches/" + id, body)).contains(message);
  }

  @Test
  void longOneIsRefused() {
    assertThat(
            shop()
                .refusal(
                    413,
                    "PUT",
                    "saved-searches/long",
                    Map.of("name", "a", "sql", "x".repeat(70_000))))
        .contains("65536 characters");
  }

  private static Api shop() {
    return new Api(server, "shop");
  }
}
