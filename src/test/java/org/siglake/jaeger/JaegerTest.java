package org.siglake.jaeger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.JsonFormat;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest(manual = true)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JaegerTest {
  private static final String FAILED = "0".repeat(30) + "a1";
  private static final String QUICK = "f".repeat(32);
  private static final String TIMES = "start=1790000000000000&end=1790000100000000";

  @Autowired private ManualServer server;

  @BeforeAll
  void load() throws IOException {
    assertThat(get("services").get("data")).isEmpty();
    export(
        "shop/web",
        """
        {"traceId": "%s", "spanId": "0000000000000001", "name": "GET /cart", "kind": 2, "startTimeUnixNano": "1790000000000000000", "endTimeUnixNano": "1790000002000000000",
         "attributes": [{"key": "http.status", "value": {"intValue": "500"}}, {"key": "name", "value": {"stringValue": "it's"}}]},
        {"traceId": "%s", "spanId": "0000000000000003", "name": "GET /", "startTimeUnixNano": "1790000050000000000", "endTimeUnixNano": "1790000050001000000"}"""
            .formatted(FAILED, QUICK));
    server.drain();
    String child =
        """
        {"traceId": "%s", "spanId": "0000000000000002", "parentSpanId": "0000000000000001", "name": "charge", "kind": 3,
         "startTimeUnixNano": "1790000000500000999", "endTimeUnixNano": "1790000001000000999", "status": {"code": 2, "message": "declined"},
         "events": [{"timeUnixNano": "1790000000700000000", "name": "retry", "attributes": [{"key": "why", "value": {"stringValue": "busy"}}]}],
         "links": [{"traceId": "%s", "spanId": "0000000000000003"}]}"""
            .formatted(FAILED, QUICK);
    export("pay", child + "," + child);
  }

  @Test
  void listsServicesAndOperationsInBothGenerations() {
    assertThat(get("services").get("data"))
        .hasToString("[\"pay\",\"shop/web\"]")
        .isEqualTo(get("v3/services").get("services"));
    assertThat(get("services/shop%2Fweb/operations").get("data"))
        .hasToString("[\"GET /\",\"GET /cart\"]");
    assertThat(get("v3/operations?service=shop/web&span_kind=SERVER"))
        .isEqualTo(json("{'operations': [{'name': 'GET /cart', 'spanKind': 'server'}]}"));
  }

  @Test
  void traceIsWholeWithEachSpanOnce() {
    JsonNode trace = get("traces/A1?start=1&end=2").at("/data/0");

    assertThat(trace.get("spans")).hasSize(2);
    assertThat(trace.at("/spans/1"))
        .isEqualTo(
            json(
                """
                {'traceID': '%1$s', 'spanID': '0000000000000002', 'processID': 'p2', 'operationName': 'charge', 'startTime': 1790000000500000, 'duration': 500000,
                 'references': [{'refType': 'CHILD_OF', 'traceID': '%1$s', 'spanID': '0000000000000001'}, {'refType': 'FOLLOWS_FROM', 'traceID': '%2$s', 'spanID': '0000000000000003'}],
                 'tags': [{'key': 'error', 'type': 'bool', 'value': true}, {'key': 'span.kind', 'type': 'string', 'value': 'client'},
                   {'key': 'otel.status_code', 'type': 'string', 'value': 'ERROR'}, {'key': 'otel.status_description', 'type': 'string', 'value': 'declined'}],
                 'logs': [{'timestamp': 1790000000700000, 'fields': [{'key': 'event', 'type': 'string', 'value': 'retry'}, {'key': 'why', 'type': 'string', 'value': 'busy'}]}]}"""
                    .formatted(FAILED, QUICK)));
    assertThat(trace.at("/processes/p2"))
        .isEqualTo(
            json(
                "{'serviceName': 'pay', 'tags': [{'key': 'host.name', 'type': 'string', 'value': 'h1'}]}"));
    assertThat(trace.at("/spans/0/tags/0"))
        .isEqualTo(json("{'key': 'http.status', 'type': 'int64', 'value': 500}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          service     | shop/web               | ff a1
          limit       | 1                      | ff
          operation   | charge                 | a1
          minDuration | 1.5s                   | a1
          maxDuration | 1ms                    | ff
          tags        | {"error":"true"}       | a1
          tags        | {"http.status":500}    | a1
          tags        | name:it's,host.name:h1 | a1
          tags        | span.kind:client       | a1
          tags        | why:busy               | a1
          tags        | event:retry            | a1
          tags        | name:retry             | ``
          tags        | why:busy,name:it's     | ``
          service     | web' OR '1'='1         | ``
          """)
  void searchMatchesOneSpanAndGivesTheNewestTraces(String name, String value, String ids) {
    JsonNode traces =
        get("traces?" + TIMES + "&" + name + "=" + URLEncoder.encode(value, UTF_8)).get("data");

    assertThat(
            traces
                .valueStream()
                .map(trace -> trace.get("traceID").asString().substring(30))
                .collect(Collectors.joining(" ")))
        .isEqualTo(ids);
  }

  @Test
  void version3GivesSummariesAndOtlp() throws IOException {
    String search =
        "query.service_name=pay&query.startTimeMin=2026-09-21T00:00:00Z&query.start_time_max=2026-09-22T00:00:00Z";

    assertThat(get("v3/trace-summaries?" + search).get("summaries"))
        .containsExactly(
            json(
                """
                {'traceId': '%s', 'rootServiceName': 'shop/web', 'rootOperationName': 'GET /cart', 'minStartTimeUnixNano': '1790000000000000000',
                 'maxEndTimeUnixNano': '1790000002000000000', 'spanCount': 2, 'errorSpanCount': 1,
                 'services': [{'name': 'pay', 'spanCount': 1, 'errorSpanCount': 1}, {'name': 'shop/web', 'spanCount': 1, 'errorSpanCount': 0}]}"""
                    .formatted(FAILED)));
    assertThat(get("v3/traces?" + search)).isEqualTo(get("v3/traces/" + FAILED));
    TracesData.Builder otlp = TracesData.newBuilder();
    JsonFormat.parser().merge(get("v3/traces/" + FAILED).get("result").toString(), otlp);
    assertThat(otlp.getResourceSpans(1).getScopeSpans(0).getSpans(0).getEndTimeUnixNano())
        .isEqualTo(1790000001000000999L);
    assertThat(otlp.getResourceSpans(1).getScopeSpans(0).getSpans(0).getEvents(0).getName())
        .isEqualTo("retry");
  }

  @Test
  void dependenciesCountCallsBetweenServices() {
    assertThat(get("dependencies?endTs=1790000100000&lookback=200000").get("data"))
        .containsExactly(json("{'parent': 'shop/web', 'child': 'pay', 'callCount': 1}"));
    assertThat(get("dependencies?endTs=1790000100000&lookback=1000").get("data")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "siglake-traces-default/api/traces/b2, 404, trace not found",
    "siglake-traces-default/api/v3/traces/xyz, 400, hexadecimal",
    "siglake-traces-default/api/traces?minDuration=5, 400, 1.5s",
    "siglake-traces-default/api/traces?tags=error, 400, JSON object",
    "events/api/services, 400, holds no spans",
    "absent/api/services, 404, no index"
  })
  void refusalNamesItsCause(String path, int status, String reason) {
    assertThat(
            TestServer.expect(status, TestServer.get(server.queryUrl() + "/api/v1/jaeger/" + path))
                .toString())
        .contains(reason);
  }

  @Test
  void noOtherRouteTakesAnEncodedSlash() {
    for (String path :
        List.of(
            "/page/..%2Fapplication.properties",
            "/api/v1/indexes/a%2Fb", "/api/v1/jaeger/a%2Fb/api/services")) {
      assertThat(TestServer.get(server.queryUrl() + path).statusCode()).as(path).isEqualTo(400);
    }
  }

  private void export(String service, String spans) {
    String body =
        """
        {"resourceSpans": [{"resource": {"attributes": [{"key": "service.name", "value": {"stringValue": "%s"}}, {"key": "host.name", "value": {"stringValue": "h1"}}]},
          "scopeSpans": [{"spans": [%s]}]}]}""";
    TestServer.expect(
        200,
        server.postIngest(
            "/v1/traces", body.formatted(service, spans), "Content-Type", "application/json"));
  }

  private JsonNode get(String path) {
    return TestServer.expect(
        200,
        TestServer.get(server.queryUrl() + "/api/v1/jaeger/siglake-traces-default/api/" + path));
  }

  private static JsonNode json(String text) {
    return TestServer.JSON.readTree(text.replace('\'', '"'));
  }
}
