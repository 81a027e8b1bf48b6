package org.siglake.retention;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.cli.InProcessServer;
import org.siglake.testing.ManualServer;
import org.siglake.testing.TestServer;

/** Delete tasks between tenants, scopes and processes. */
class SeparateRolesTest {
  private static final String TOKENS =
      """
      [{"token": "acme-admin", "subject": "a", "tenant": "acme", "scopes": ["siglake:ingest", "siglake:query", "siglake:admin"]},
       {"token": "acme-reader", "subject": "r", "tenant": "acme", "scopes": ["siglake:query"]},
       {"token": "other-admin", "subject": "o", "tenant": "other", "scopes": ["siglake:ingest", "siglake:query", "siglake:admin"]}]
      """;

  @Test
  void onlyATenantsAdminDeletesAndOnlyItsOwnRows(@TempDir Path directory) throws IOException {
    Path tokens = Files.writeString(directory.resolve("tokens.json"), TOKENS);
    Path data = directory.resolve("data");
    try (TestServer server =
        ManualServer.start(
            data, "--auth-tokens-file=" + tokens, "--require-scopes", "--wal-max-events=1")) {
      String rows = TestServer.bulkBody(List.of("{\"message\":\"a\"}", "{\"message\":\"b\"}"));
      expect(200, server.postIngest("/events/_bulk", rows, "Authorization", "Bearer acme-admin"));
      expect(200, server.postIngest("/events/_bulk", rows, "Authorization", "Bearer other-admin"));
      String request = "{\"index_id\": \"events\", \"predicate_sql\": \"raw = 'a'\"}";

      expect(403, call(server, "acme-reader", "POST", "delete-tasks", request));
      String task =
          "delete-tasks/"
              + expect(201, call(server, "acme-admin", "POST", "delete-tasks", request))
                  .get("task_id")
                  .asString();
      expect(403, call(server, "acme-reader", "GET", task, ""));
      expect(404, call(server, "other-admin", "GET", task, ""));
      assertThat(expect(200, call(server, "other-admin", "GET", "delete-tasks", ""))).isEmpty();
      InProcessServer.run(List.of("compactor", "--once", "--data-dir=" + data));

      assertThat(expect(200, call(server, "acme-admin", "GET", task, "")).get("state").asString())
          .isEqualTo("done");
      String query = "{\"query\": \"SELECT raw FROM events\"}";
      assertThat(expect(200, call(server, "acme-admin", "POST", "sql", query)).get("rows"))
          .hasToString("[{\"raw\":\"b\"}]");
      assertThat(expect(200, call(server, "other-admin", "POST", "sql", query)).get("rows"))
          .hasSize(2);
    }
  }

  private static HttpResponse<String> call(
      TestServer server, String token, String method, String path, String body) {
    return TestServer.send(
        method,
        server.queryUrl() + "/api/v1/" + path,
        body.getBytes(UTF_8),
        "Authorization",
        "Bearer " + token,
        "Content-Type",
        "application/json");
  }
}
