package org.siglake.sqlapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Servers on one directory that know the tenants "a" and "b", and requests in their name. */
final class Tenants {
  static final String ENDLESS =
      "WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT count(*) FROM t";

  private Tenants() {}

  /** The numbers below ten to a power, as the column n, in no order. */
  static String numbers(int digits) {
    String sum =
        IntStream.range(0, digits)
            .mapToObj(i -> "d" + i + ".n * 1" + "0".repeat(i) + "::bigint")
            .collect(Collectors.joining(" + "));
    String tables =
        IntStream.range(0, digits).mapToObj(i -> "d d" + i).collect(Collectors.joining(", "));
    return "(WITH d (n) AS (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) SELECT %s AS n FROM %s) numbers"
        .formatted(sum, tables);
  }

  static TestServer start(Path directory, String... flags) throws IOException {
    Path tokens =
        Files.writeString(
            directory.resolve("tokens.json"),
            """
            [{"token": "a", "subject": "user-a", "tenant": "a"},
             {"token": "b", "subject": "user-b", "tenant": "b"}]""");
    List<String> all = new ArrayList<>(List.of(flags));
    all.addAll(List.of("--auth-tokens-file=" + tokens, "--audit-flush-secs=1"));
    return TestServer.startRole("query-server", directory, all.toArray(String[]::new));
  }

  /** A request's body, with more keys and their values. */
  static String body(String sql, Object... more) {
    Map<Object, Object> body = new HashMap<>(Map.of("query", sql));
    for (int i = 0; i < more.length; i += 2) {
      body.put(more[i], more[i + 1]);
    }
    return TestServer.JSON.writeValueAsString(body);
  }

  static HttpResponse<String> call(
      TestServer server, String tenant, String method, String path, String body) {
    return TestServer.send(
        method,
        server.queryUrl() + path,
        body.getBytes(UTF_8),
        "Authorization",
        "Bearer " + tenant);
  }

  static HttpResponse<String> post(TestServer server, String tenant, String sql, Object... more) {
    return call(server, tenant, "POST", "/api/v1/sql", body(sql, more));
  }

  /** Sends a query, and reads nothing. */
  static Socket open(TestServer server, String tenant, String sql, Object... more)
      throws IOException {
    URI address = URI.create(server.queryUrl());
    Socket socket = new Socket(address.getHost(), address.getPort());
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(request(tenant, body(sql, more)));
    return socket;
  }

  static byte[] request(String tenant, String body) {
    return "POST /api/v1/sql HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(tenant, body.length(), body)
        .getBytes(UTF_8);
  }

  static void awaitMetric(TestServer server, String name, int value) {
    patiently().until(() -> server.metric(name) == value);
  }

  /** The audit's rows of the queries that start with a comment, once there are so many. */
  static JsonNode audit(TestServer server, String tenant, String comment, int count) {
    String sql =
        "SELECT * FROM query_audit WHERE starts_with(query, '" + comment + "') ORDER BY timestamp";
    return patiently()
        .until(
            () -> TestServer.expect(200, post(server, tenant, sql)).get("rows"),
            rows -> rows.size() == count);
  }

  static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofSeconds(50))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50));
  }
}
