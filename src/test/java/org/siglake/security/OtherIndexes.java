package org.siglake.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.siglake.testing.Api;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/**
 * Fills a tenant with {@code shop-web} and with other indexes, and asks each reading route about
 * those. All that belongs to them has the word "classified" in it, and no request has.
 */
public final class OtherIndexes {
  private static final String MARK = "classified";
  private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
  private static final String JAEGER = "jaeger/siglake-traces-default/api/";
  private static final String LOKI = "/loki/api/v1/";

  /** Selects every stream that has a service. */
  private static final String ALL_STREAMS = "%7Bservice_name%3D~%22.%2B%22%7D";

  private final Api owner;
  private final Map<String, Function<Api, HttpResponse<String>>> questions = new LinkedHashMap<>();

  /** The server must create no index by itself. */
  public OtherIndexes(Api owner) {
    this.owner = owner;
    fill();
    askInSql();
    askTheOtherRoutes();
  }

  /** Each question shows the owner something of the other indexes, and the reader nothing. */
  public void assertHiddenFrom(Api reader) {
    questions.forEach(
        (name, question) -> {
          await(name)
              .atMost(Duration.ofSeconds(30))
              .pollDelay(Duration.ZERO)
              .untilAsserted(() -> assertThat(question.apply(owner).body()).contains(MARK));
          HttpResponse<String> answer = question.apply(reader);
          assertThat(answer.body()).as(name).doesNotContain(MARK);
          assertThat(answer.statusCode()).as(name + ": " + answer.body()).isIn(200, 400, 403, 404);
        });
    assertThat(
            reader
                .post("sql", Map.of("query", "SELECT message FROM \"*\""))
                .get("rows")
                .findValuesAsString("message"))
        .containsOnly("cart opened");
    String table = "/iceberg/v1/namespaces/default/tables/";
    assertThat(owner.get(table + "payroll").has("metadata")).isTrue();
    assertThat(reader.send("GET", table + "payroll", "").statusCode()).isEqualTo(404);
    assertThat(reader.get(table + "shop-web").has("metadata")).isTrue();
    assertThat(reader.get("saved-searches").findValuesAsString("id")).contains("carts");
    assertThat(reader.get(LOKI + "query_range?query=" + ALL_STREAMS).toString())
        .contains("cart opened");
  }

  private void fill() {
    for (String index : List.of("shop-web", "payroll", "hr-" + MARK)) {
      TestServer.expect(201, owner.send("POST", "indexes", Map.of("index_id", index)));
    }
    owner.bulk(
        "/shop-web/_bulk?commit=force",
        List.of(Map.of("message", "cart opened", "service", "cart")));
    Map<String, String> secret =
        Map.of("message", MARK + " salary", "service", MARK, MARK + "_field", "1");
    owner.bulk("/payroll/_bulk?commit=force", List.of(secret));
    owner.bulk(
        "/payroll/_bulk",
        List.of(
            Map.of("message", "usual", "@timestamp", Instant.now().minusSeconds(600).toString())));
    owner.bulk("/events/_bulk", List.of(secret));
    owner.bulk("/waiting-" + MARK + "/_bulk", List.of(secret));
    TestServer.expect(
        201,
        owner.send(
            "POST",
            "indexes",
            """
        {"index_id": "strict", "doc_mapping": {"mode": "strict", "timestamp_field": "timestamp",
          "field_mappings": [{"name": "timestamp", "type": "datetime", "required": true}, {"name": "amount", "type": "long", "required": true}]}}"""));
    owner.bulk("/strict/_bulk?commit=force", List.of(secret));
    long now = System.currentTimeMillis() * 1_000_000;
    String spans =
        """
        {"resourceSpans": [{"resource": {"attributes": [{"key": "service.name", "value": {"stringValue": "%s"}}]},
          "scopeSpans": [{"spans": [{"traceId": "%s", "spanId": "b7ad6b7169203331", "name": "pay",
            "startTimeUnixNano": "%d", "endTimeUnixNano": "%d"}]}]}]}"""
            .formatted(MARK, TRACE, now, now + 1);
    TestServer.expect(
        200,
        owner
            .server()
            .postIngest(
                "/v1/traces?commit=force",
                spans,
                "Content-Type",
                "application/json",
                "Authorization",
                "Bearer " + owner.token()));
    owner.put("saved-searches/carts", Map.of("name", "Carts", "index", "shop-web"));
    owner.put("saved-searches/pay", Map.of("name", MARK, "index", "payroll"));
    owner.put("saved-searches/any", Map.of("name", "Any", "sql", "SELECT '" + MARK + "'"));
    owner.put("alert-rules/pay", Map.of("sql", "SELECT message FROM payroll", "every", "1h"));
    owner.put("alert-rules/missing", Map.of("search", "", "index", "shop-missing", "every", "1h"));
    owner.put(
        "index-templates/hr",
        Map.of(
            "template_id",
            "hr",
            "index_id_patterns",
            List.of(MARK + "-*"),
            "doc_mapping",
            owner.get("indexes/payroll").get("doc_mapping")));
  }

  private void askInSql() {
    for (String query :
        List.of(
            "SELECT * FROM payroll",
            "SELECT * FROM \"*\"",
            "SELECT * FROM \"pay*\"",
            "SELECT * FROM public.PAYROLL",
            "SELECT * FROM events",
            "SELECT (SELECT min(message) FROM payroll) FROM \"shop-web\"",
            "SELECT * FROM nothing",
            "SELECT * FROM \"waiting*\"",
            "SHOW TABLES",
            "SELECT * FROM information_schema.tables",
            "SELECT table_name FROM information_schema.columns",
            "SELECT * FROM rejected_documents")) {
      post("sql", Map.of("query", query));
    }
    owner.post("sql", Map.of("query", "SELECT '" + MARK + "'"));
    post("sql", Map.of("query", "SELECT query FROM query_audit"));
    post("sql/explain", Map.of("query", "SELECT * FROM \"*\""));
    Map<String, String> batch = Map.of("query", "SELECT * FROM \"*\"", "priority", "batch");
    get(resultUrl(owner, batch));
    questions.put("a job of one's own", api -> api.send("GET", resultUrl(api, batch), ""));
  }

  private static String resultUrl(Api api, Map<String, String> batch) {
    JsonNode job = TestServer.expect(202, api.send("POST", "sql", batch));
    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () ->
                api.get(job.get("status_url").asString())
                    .get("status")
                    .asString()
                    .equals("succeeded"));
    return job.get("result_url").asString();
  }

  private void askTheOtherRoutes() {
    Stream.of(
            "patterns",
            "patterns?index=payroll",
            "patterns/changes?start=now-5m&end=now%2B1m",
            "fields",
            "fields?index=payroll",
            "fields/values?field=message",
            "tables",
            "indexes",
            "lanes",
            "storage",
            "changes",
            "index-templates",
            "saved-searches",
            "saved-searches/pay",
            "saved-searches/any",
            "alert-rules",
            "alert-rules/pay",
            "alert-rules/pay/history",
            LOKI + "query_range?query=" + ALL_STREAMS,
            LOKI + "label/service_name/values",
            LOKI + "series?match%5B%5D=" + ALL_STREAMS,
            LOKI + "index/volume?query=" + ALL_STREAMS,
            LOKI + "patterns?query=" + ALL_STREAMS,
            LOKI + "detected_fields?query=" + ALL_STREAMS,
            JAEGER + "services",
            JAEGER + "traces/" + TRACE,
            JAEGER + "v3/traces/" + TRACE,
            "/iceberg/v1/namespaces/default/tables")
        .forEach(this::get);
    post("tail", Map.of());
    post(
        "tail",
        Map.of(
            "index",
            "shop-web",
            "where",
            "(SELECT min(message) FROM payroll) = (SELECT 1 FROM nothing)"));
    post(
        "alert-rules/x/preview?start=now&end=now%2B2m",
        Map.of("sql", "SELECT message FROM payroll", "every", "1m"));
    tool("list_tables", Map.of());
    tool("describe_table", Map.of("table", "payroll"));
    tool("search", Map.of());
    tool("query_sql", Map.of("query", "SELECT * FROM payroll"));
  }

  private void get(String path) {
    questions.put(path, api -> api.send("GET", path, ""));
  }

  private void post(String path, Object body) {
    questions.put(path + " " + body, api -> api.send("POST", path, body));
  }

  private void tool(String name, Map<String, String> arguments) {
    Object call =
        Map.of(
            "jsonrpc",
            "2.0",
            "id",
            1,
            "method",
            "tools/call",
            "params",
            Map.of("name", name, "arguments", arguments));
    questions.put(
        name,
        api -> api.send("POST", "/mcp", call, "Accept", "application/json, text/event-stream"));
  }
}
