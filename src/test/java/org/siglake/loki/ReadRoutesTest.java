package org.siglake.loki;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.loki.LokiClient.now;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
class ReadRoutesTest {
  @Autowired private ManualServer server;
  private LokiClient loki;

  @BeforeAll
  void load() throws IOException {
    loki = new LokiClient(server);
    assertThat(loki.json("labels").get("data")).isEmpty();
    assertThat(loki.lines("{app=\"api\"}")).isEmpty();
    loki.push(
        Map.of("app", "api", "env", "prod"),
        List.of(
            now(),
            "{\"level\":\"info\",\"status\":200,\"took\":\"5ms\",\"user\":{\"id\":\"u1\"},\"app\":\"inner\"}",
            Map.of("trace_id", "t1")),
        List.of(now(), "level=error size=2KB ok=false"));
    loki.push(Map.of("app", "web"), List.of(now(), "user 17 left"), List.of(now(), "user 18 left"));
    server.commit(
        "events",
        "{\"log\":\"from a pod\",\"kubernetes\":{\"pod_name\":\"p1\",\"container_name\":\"cart\",\"host\":\"n1\",\"labels\":{\"a/b\":\"c\"}},\"tags\":[1],\"table\":\"own\"}");
    String resource =
        "[{\"key\":\"service.name\",\"value\":{\"stringValue\":\"pay\"}},{\"key\":\"k8s.namespace.name\",\"value\":{\"stringValue\":\"shop\"}}]";
    TestServer.expect(
        200,
        server.postIngest(
            "/otlp/v1/logs",
            "{\"resourceLogs\":[{\"resource\":{\"attributes\":%s},\"scopeLogs\":[{\"logRecords\":[{\"severityText\":\"WARN\",\"body\":{\"stringValue\":\"by OTLP\"}}]}]}]}"
                .formatted(resource),
            "Content-Type",
            "application/json"));
    server.createIndex(
        """
        {"index_id": "own", "doc_mapping": {"timestamp_field": "at", "tag_fields": ["zone"], "field_mappings": [
          {"name": "at", "type": "datetime", "required": true}, {"name": "zone", "type": "text"}, {"name": "code", "type": "long"}, {"name": "message", "type": "text"}]}}""");
    server.commit(
        "own",
        "{\"at\":\"%s\",\"zone\":\"z1\",\"code\":7,\"message\":\"own shape\"}"
            .formatted(Instant.now().minusSeconds(5)));
  }

  @Test
  void rowsOfOtherProtocolsHaveTheirStreamsFieldsAsLabels() {
    assertThat(
            loki.json("series", "match[]", "{table=~\".+\"}")
                .get("data")
                .valueStream()
                .map(LokiClient::labels))
        .containsExactlyInAnyOrder(
            Map.of(
                "table",
                "events",
                "service_name",
                "cart",
                "host",
                "n1",
                "k8s_pod_name",
                "p1",
                "k8s_container_name",
                "cart"),
            Map.of("table", "events", "service_name", "pay", "k8s_namespace_name", "shop"),
            Map.of("table", "own", "service_name", "unknown_service", "zone", "z1"));
    assertThat(loki.lines("{k8s_pod_name=\"p1\"} | kubernetes_labels_a_b=\"c\"").get(0).labels())
        .containsEntry("tags", "[1]")
        .containsEntry("table_extracted", "own");
    assertThat(loki.lines("{service_name=\"pay\"}").get(0).labels())
        .containsEntry("severity_text", "WARN")
        .containsEntry("detected_level", "warn");
    assertThat(loki.lines("{zone=\"z1\"} | code=\"7\" | code > 6"))
        .extracting(LokiClient.Line::text)
        .containsExactly("own shape");
    assertThat(
            LokiClient.points(
                    loki.json(
                            "query_range",
                            "query",
                            "sum(count_over_time({zone=\"z1\"}[1m]))",
                            "step",
                            "60000ms")
                        .at("/data/result"))
                .values())
        .containsExactly(1.0);
  }

  @Test
  void labelsAreThoseOfStreamsAlone() {
    assertThat(loki.json("labels").get("data").toString())
        .contains("app", "k8s_pod_name", "table", "zone")
        .doesNotContain("trace_id", "sourcetype");
    assertThat(loki.json("labels", "query", "{app=\"web\"}").get("data"))
        .hasToString("[\"app\",\"service_name\"]");
    assertThat(loki.json("label/trace_id/values").get("data")).isEmpty();
    assertThat(loki.json("label/table/values").get("data")).hasToString("[\"events\",\"own\"]");
    assertThat(loki.json("detected_labels", "query", "{app=~\"api|web\"}"))
        .hasToString(
            "{\"detectedLabels\":[{\"label\":\"app\",\"cardinality\":2},{\"label\":\"env\",\"cardinality\":1},{\"label\":\"service_name\",\"cardinality\":2}]}");
  }

  @Test
  void grafanaGetsItsKeysInTheOrderThatItReadsThem() {
    String body =
        new LokiClient(server, "X-Loki-Response-Encoding-Flags", "categorize-labels")
            .get(
                "query_range",
                "query",
                "{app=\"api\"} | json n=\"status\" | keep app, n, trace_id | drop __error__, __error_details__")
            .body();

    assertThat(body)
        .startsWith(
            "{\"status\":\"success\",\"data\":{\"resultType\":\"streams\",\"encodingFlags\":[\"categorize-labels\"],\"result\":[{\"stream\":{\"app\":\"api\"},\"values\":")
        .contains(
            "ok=false\",{}]",
            "{\"structuredMetadata\":{\"trace_id\":\"t1\"},\"parsed\":{\"n\":\"200\"}}]");
  }

  @Test
  void grafanasHealthCheckPassesByGetAndByForm() {
    Object[] check = {"query", "vector(1)+vector(1)", "time", 4000000000L};
    String expected =
        "{\"status\":\"success\",\"data\":{\"resultType\":\"vector\",\"result\":[{\"metric\":{},\"value\":[4000000000,\"2\"]}]}}";

    assertThat(loki.get("query", check).body()).isEqualTo(expected);
    assertThat(
            TestServer.send(
                    "POST",
                    loki.url("query"),
                    LokiClient.form(check).getBytes(UTF_8),
                    "Content-Type",
                    "application/x-www-form-urlencoded")
                .body())
        .isEqualTo(expected);
    assertThat(loki.json("query", "query", "1+1", "time", "2026-01-01T00:00:00.5Z").get("data"))
        .hasToString("{\"resultType\":\"scalar\",\"result\":[1.7672256005E9,\"2\"]}");
  }

  @Test
  void drilldownFindsVolumesFieldsAndPatterns() {
    JsonNode volumes =
        loki.json("index/volume", "query", "{service_name=~\".+\"}", "limit", 2).at("/data/result");
    assertThat(
            volumes.valueStream().map(it -> it.get("metric") + " " + it.at("/value/1").asString()))
        .containsExactly("{\"service_name\":\"api\"} 104", "{\"service_name\":\"web\"} 24");
    assertThat(loki.json("index/stats", "query", "{app=\"web\"}"))
        .hasToString("{\"streams\":1,\"chunks\":1,\"bytes\":24,\"entries\":2}");
    assertThat(
            loki.json("detected_fields", "query", "{app=\"api\"}")
                .get("fields")
                .valueStream()
                .map(
                    it ->
                        it.get("label").asString()
                            + " "
                            + it.get("type").asString()
                            + " "
                            + it.get("parsers")
                            + it.path("jsonPath")))
        .containsExactly(
            "app_extracted string [\"json\"][\"app\"]",
            "detected_level string null",
            "level string [\"json\",\"logfmt\"][\"level\"]",
            "ok boolean [\"logfmt\"]",
            "size bytes [\"logfmt\"]",
            "status int [\"json\"][\"status\"]",
            "took duration [\"json\"][\"took\"]",
            "trace_id string null",
            "user_id string [\"json\"][\"user\",\"id\"]");
    assertThat(loki.json("detected_field/level/values", "query", "{app=\"api\"}"))
        .hasToString("{\"values\":[\"error\",\"info\"],\"limit\":1000}");
    JsonNode pattern =
        loki.json("patterns", "query", "{app=\"web\"}", "step", "3650d").at("/data/0");
    assertThat(pattern.get("pattern").asString() + pattern.at("/samples/0/1"))
        .isEqualTo("user <_> left2");
    assertThat(loki.json("drilldown-limits").at("/limits/max_entries_limit_per_query").asInt())
        .isEqualTo(5000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          query_range; {app="api"} | distinct;                       ; The stage "distinct" is not supported
          query_range; deriv({app="api"}[1m]);                       ; The function "deriv" is not supported
          query_range; {app="api"} | line_format "{{ nope }}";       ; nope
          query_range; {app="api"};                        limit=5001; from 1 to 5000
          query_range; {app="api"};                        since=722h; 721 hours
          query_range; {app="api"};                        interval=5; interval is not supported
          query_range; {app="api"};                      direction=up; backward or forward
          query_range; {app="api"};                   start=yesterday; RFC 3339
          query_range; vector(1);                            step=0.1; 11000 steps
          query;       {app="api"};                                  ; query_range
          query;       sum by (size) (rate({app="api"} | json [1h])); ; JSONParserErr
          query;       rate({app=~".+"}[1h]) / on () vector(1);      ; group_left
          patterns;    {app="api"} |= "a";                           ; only a selector
          query;       {app=api};                                    ; Expected a string in quotes
          query;       {service.name="a"};                           ; _ for each dot
          tail;        {app="api"};                                  ; WebSocket
          """)
  void refusalIsPlainTextThatNamesItsCause(
      String route, String query, String parameter, String reason) {
    HttpResponse<String> answer =
        TestServer.get(loki.url(route, "query", query) + "&" + requireNonNullElse(parameter, ""));

    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/plain");
    assertThat(answer.body()).contains(reason);
  }

  /**
   * N is the lines of each app: 2 of api, which has an env, and 2 of web. B is their bytes: 104 and
   * 24.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          sort(B);                                         {app=web} 24, {app=api, env=prod} 104
          topk(1, B) - 4;                                  {app=api, env=prod} 100
          30 < B;                                          {app=api, env=prod} 104
          sum(N) / 0 or vector(1);                         {} NaN
          sum(B) / on () group_right N == bool 64;         {app=api, env=prod} 1, {app=web} 1
          sum by (app) (B) * on (app) group_left (env) N;  {app=api, env=prod} 208, {app=web} 48
          B unless ignoring (app) vector(1);               {app=api, env=prod} 104
          label_replace(max without (env) (N), "x", "${1}!", "app", "(w).*"); {app=api} 2, {app=web, x=w!} 2
          absent_over_time({app="none", x=~"a"}[1m]);      {app=none} 1
          quantile_over_time(0.25, {app="web"} | pattern `user <n> ` | unwrap n [1h]) by (); {} 17.25
          sum by (x) (rate({app="web"} | logfmt x [1000s])); {x=} 0.002
          """)
  void operatorsGiveTheseSeries(String query, String series) {
    String sum = "sum by (app, env) (%s_over_time({app=~\"api|web\"}[1h]))";
    String whole = query.replace("N", sum.formatted("count")).replace("B", sum.formatted("bytes"));

    assertThat(
            loki.json("query", "query", whole)
                .at("/data/result")
                .valueStream()
                .map(it -> LokiClient.labels(it.get("metric")) + " " + it.at("/value/1").asString())
                .collect(Collectors.joining(", ")))
        .isEqualTo(series);
  }

  @Test
  void variableWithAThousandValuesFitsInAUrl() {
    String values =
        IntStream.range(0, 1000)
            .mapToObj(n -> UUID.randomUUID() + "|")
            .collect(Collectors.joining());

    assertThat(loki.lines("{app=~`(" + values + "web)`}")).hasSize(2);
  }

  @Test
  void tailGivesRecentLinesAndThenEachNewOneOfAnyTableAndPings() throws Exception {
    loki.push(Map.of("service_name", "followed"), List.of(now(), "n=1"), List.of(now(), "n=0"));
    TailReader reader =
        TailReader.open(
            loki.url("tail", "query", "{service_name=\"followed\", zone!=\"x\"} | logfmt | n > 0"));
    try {
      await().until(reader::lines, List.of("n=1")::equals);
      loki.push(Map.of("service_name", "followed", "zone", "x"), List.of("1", "n=9"));
      loki.push(
          Map.of("service_name", "followed"),
          List.of("20000000000", "n=2"),
          List.of("20000000001", "n=-1"));
      await().until(reader::lines, List.of("n=1", "n=2")::equals);
      server.bulk(
          "fluent-bit",
          List.of(
              "{\"@timestamp\":\"2001-01-01T00:00:00Z\",\"source\":\"followed\",\"log\":\"n=3\"}"));
      await().until(reader::lines, List.of("n=1", "n=2", "n=3")::equals);
      assertThat(reader.pings()).isPositive();
    } finally {
      reader.close();
    }
  }
}
