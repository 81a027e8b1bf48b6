package org.siglake.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ObjectArrays;
import java.net.http.HttpResponse;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The query port, as one token's holder calls it. */
public record Api(TestServer server, String token) {

  /** A body that is no string is sent as its JSON. */
  public HttpResponse<String> send(String method, String path, Object body, String... headers) {
    String text = body instanceof String given ? given : TestServer.JSON.writeValueAsString(body);
    String[] own = {"Authorization", "Bearer " + token, "Content-Type", "application/json"};
    return TestServer.send(
        method,
        server.queryUrl() + (path.startsWith("/") ? path : "/api/v1/" + path),
        text.getBytes(UTF_8),
        ObjectArrays.concat(own, headers, String.class));
  }

  public JsonNode get(String path) {
    return TestServer.expect(200, send("GET", path, ""));
  }

  public JsonNode put(String path, Object body) {
    return TestServer.expect(200, send("PUT", path, body));
  }

  public JsonNode post(String path, Object body) {
    return TestServer.expect(200, send("POST", path, body));
  }

  /** The message of a refusal that must have this status. */
  public String refusal(int status, String method, String path, Object body, String... headers) {
    return TestServer.expect(status, send(method, path, body, headers)).get("error").asString();
  }

  /** Sends documents to the ingest port, and gives the answer. */
  public JsonNode bulk(String path, List<?> documents) {
    List<String> lines = documents.stream().map(TestServer.JSON::writeValueAsString).toList();
    return TestServer.expect(
        200,
        server.postIngest(path, TestServer.bulkBody(lines), "Authorization", "Bearer " + token));
  }
}
