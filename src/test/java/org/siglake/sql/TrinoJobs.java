package org.siglake.sql;

import static org.awaitility.Awaitility.await;

import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Submits jobs that ask for Trino, and waits for them. */
record TrinoJobs(TestServer server, String... headers) {
  HttpResponse<String> submit(String sql, Map<String, Object> more) {
    Map<String, Object> body =
        new HashMap<>(Map.of("query", sql, "priority", "batch", "engine", "trino"));
    body.putAll(more);
    return TestServer.send(
        "POST",
        server.queryUrl() + "/api/v1/sql",
        TestServer.JSON.writeValueAsBytes(body),
        headers);
  }

  /** The result, or else an object with the error. */
  JsonNode run(String sql) {
    return run(sql, Map.of());
  }

  JsonNode run(String sql, Map<String, Object> more) {
    JsonNode job = TestServer.JSON.readTree(submit(sql, more).body());
    if (job.has("error")) {
      return job;
    }
    JsonNode ended =
        await()
            .atMost(Duration.ofMinutes(2))
            .pollInterval(Duration.ofMillis(40))
            .until(
                () -> get(job, "status_url"),
                status -> !status.get("status").asString().matches("pending|running"));
    return ended.get("status").asString().equals("succeeded") ? get(job, "result_url") : ended;
  }

  private JsonNode get(JsonNode job, String link) {
    return TestServer.expect(
        200, TestServer.get(server.queryUrl() + job.get(link).asString(), headers));
  }
}
