package org.siglake.shippers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.LogsServiceGrpc;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.ServerTest;
import org.siglake.testing.SlowClient;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** A shipper must send again just what was not stored. No compactor runs, so nothing commits. */
@ServerTest(
    command = "ingest-server",
    flags = {"--force-timeout-secs=1", "--client-timeout-secs=1"})
class AnswersTest {
  private static final int FLUENT_BIT_BUFFER = 512_000;
  private static final String ROW = bulkBody(List.of("{\"log\":\"paid\"}"));
  private static final String LOG = "{\"resourceLogs\":[{\"scopeLogs\":[{\"logRecords\":[{}]}]}]}";
  private static final String SPAN = "{\"resourceSpans\":[{\"scopeSpans\":[{\"spans\":[{}]}]}]}";
  private static final String BEAT = "Elastic-filebeat/9.1.0 (linux; amd64)";

  @Autowired private TestServer server;

  @ParameterizedTest
  @ValueSource(strings = {"Fluent-Bit", "aws-fluent-bit-plugin"})
  void fluentBitGetsNoItemsWhenNothingFailed(String agent) {
    assertThat(bulk(ROW.repeat(20_000), agent).body()).endsWith("\"errors\":false,\"items\":[]}");
    assertThat(expect(200, bulk(ROW.repeat(3), "Vector/0.50.0")).get("items")).hasSize(3);
  }

  @Test
  void fluentBitIsNotMadeToResendStoredRowsAlongWithRefusedOnes() {
    String refused = "{\"create\":{\"_index\":\"%s\"}}\n{}\n".formatted("\\u0001".repeat(1000));
    long rows = rowsTaken();

    HttpResponse<String> some = bulk(refused.repeat(1000) + ROW.repeat(20_000), "Fluent-Bit");
    HttpResponse<String> all = bulk(refused.repeat(1000), "Fluent-Bit");

    assertThat(expect(200, some).get("errors").asBoolean()).isFalse();
    assertThat(expect(200, all).get("errors").asBoolean()).isTrue();
    for (HttpResponse<String> answer : List.of(some, all)) {
      assertThat(answer.body().getBytes(UTF_8).length).isLessThan(FLUENT_BIT_BUFFER);
      assertThat(expect(200, answer).at("/items/0/create/error/type").asString())
          .isEqualTo("invalid_index_name_exception");
    }
    assertThat(rowsTaken() - rows).isEqualTo(20_000);
  }

  @Test
  void winstonIsNotMadeToResendStoredRowsEither() {
    String action = "{'index':{'_index':'events'},'attempts':0}\n";

    JsonNode answer =
        expect(200, bulk(action + "{}\n" + action + "[]\n", "elasticsearch-js/8.19.2"));

    assertThat(answer.get("errors").asBoolean()).isFalse();
    assertThat(answer.at("/items/0/index/status").asInt()).isEqualTo(400);
  }

  @Test
  void onlyTheCreateOfAKnownIdIsAConflict() {
    String body =
        """
        {'create':{'_id':'a'}}~{}~{'create':{'_id':'b'}}~[]~{'create':{'_index':'other','_id':'a'}}~{}
        {'index':{'_id':'a'}}~{}~{'create':{'_id':''}}~{}~{'index':{'_id':'c','op_type':'create'}}~{}
        """
            .replace('~', '\n');

    assertThat(statuses(bulk(body, "curl/8"))).containsExactly(201, 400, 201, 201, 201, 201);
    assertThat(statuses(bulk(body, "curl/8"))).containsExactly(409, 400, 409, 201, 201, 409);
    assertThat(bulk("{'create':{'_id':'a'}}\n{}\n".repeat(20_000), "Fluent-Bit").body())
        .endsWith("\"errors\":false,\"items\":[]}");
    for (String path :
        List.of("/events/_create/a", "/api/v1/_elastic/events/_doc/a?op_type=create")) {
      assertThat(expect(409, send("PUT", path, "{'n':1}", "curl/8")).at("/error/type").asString())
          .isEqualTo("version_conflict_engine_exception");
    }
    expect(201, send("PUT", "/events/_doc/a", "{'n':1}", "curl/8"));
  }

  @Test
  void everyProtocolTakesAnIdempotencyKey() {
    long rows = rowsTaken();
    ExportLogsServiceRequest.Builder export = ExportLogsServiceRequest.newBuilder();
    export.addResourceLogsBuilder().addScopeLogsBuilder().addLogRecordsBuilder();
    Metadata key = new Metadata();
    key.put(Metadata.Key.of("idempotency-key", Metadata.ASCII_STRING_MARSHALLER), "grpc");
    ManagedChannel channel = server.openGrpcChannel();

    try {
      for (int attempt = 0; attempt < 2; attempt++) {
        expect(200, keyed("/events/_bulk", ROW));
        expect(201, keyed("/events/_doc", "{}"));
        expect(200, keyed("/v1/logs", LOG));
        expect(200, keyed("/v1/traces", SPAN));
        assertThat(
                LogsServiceGrpc.newBlockingStub(channel)
                    .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(key))
                    .export(export.build())
                    .hasPartialSuccess())
            .isFalse();
      }
    } finally {
      channel.shutdownNow();
    }

    expect(422, keyed("/events/_bulk", ROW + ROW));
    assertThat(rowsTaken() - rows).isEqualTo(5);
  }

  @Test
  void stalledRequestGetsAStatusThatSendersRetry() throws IOException {
    String length = "Content-Length: 1000";
    String json = "Content-Type: application/json";
    List<SlowClient> clients = new ArrayList<>();
    for (String start :
        List.of(
            SlowClient.post("/v1/logs", length, json) + "\r\n{\"resourceLogs\":",
            SlowClient.post("/v1/traces", length, json, "Content-Encoding: gzip") + "\r\n",
            SlowClient.post("/events/_bulk", length) + "\r\n" + ROW,
            SlowClient.post("/events/_doc", length) + "\r\n{",
            SlowClient.post("/v1/logs") + "X-Slow: ")) {
      clients.add(new SlowClient(server.ingestUrl(), start));
    }

    List<String> statuses = new ArrayList<>();
    for (SlowClient client : clients) {
      try (client) {
        String answer = client.answer();
        assertThat(answer).contains("--client-timeout-secs");
        statuses.add(answer.split(" ")[1]);
      }
    }
    assertThat(statuses).containsExactly("503", "503", "429", "429", "429");
  }

  @Test
  void commitThatComesLateIsAWarningToAllWhoWouldResend() {
    var otlp = List.of(force("/v1/logs", LOG, "curl/8"), force("/v1/traces", SPAN, "curl/8"));
    var script = force("/events/_bulk", ROW, "curl/8");
    var shippers =
        Stream.of("Fluent-Bit", BEAT, "Vector/0.50.0", "Logstash/9.1.0", "elasticsearch-js/8.19.2")
            .map(agent -> force("/events/_bulk", ROW, agent))
            .toList();

    for (var answer : otlp) {
      JsonNode partial = expect(200, answer.join()).get("partialSuccess");
      assertThat(partial.propertyNames()).containsExactly("errorMessage");
      assertThat(partial.get("errorMessage").asString()).contains("safe in the WAL");
    }
    for (var answer : shippers) {
      assertThat(expect(200, answer.join()).get("errors").asBoolean()).isFalse();
      assertThat(answer.join().headers().firstValue("Warning").orElseThrow())
          .startsWith("299 Siglake \"")
          .contains("safe in the WAL");
    }
    expect(504, script.join());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'index':{'_index':'events','pipeline':null},'attempts':0}",
        "{'meta':{'create':{}},'index':{'_index':'events'}}",
        "{'index':{'pipeline':'_none'}}",
        "{'index':{'pipeline':''}}",
        "{'index':{'pipeline':'filebeat-9.1.0-nginx-access-pipeline'}}",
        "{'index':{'pipeline':'winlogbeat-8.19.0-routing'}}"
      })
  void takesAnActionWithHarmlessExtras(String action) {
    JsonNode answer = expect(200, bulk(action.replace('\'', '"') + "\n{}\n", "curl/8"));

    assertThat(answer.at("/items/0/index/status").asInt()).isEqualTo(201);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /events/_bulk?pipeline=scrub                | {'index':{}}~{}
          /events/_bulk/?pipeline=&pipeline=scrub     | {'index':{}}~{}
          /events/_bulk                               | {'index':{}}~{}~{'create':{'pipeline':'scrub'}}~{}
          /events/_bulk?pipeline=filebeat-9.1.0-scrub | {'index':{}}~{}
          /events/_doc?pipeline=scrub                 | {}
          /_index_template/app                        | {'template':{'settings':{'index':{'default_pipeline':'scrub'}}}}
          /_component_template/app                    | {'template':{'settings':{'index.final_pipeline':'scrub'}}}
          /_template/app                              | {'settings':{'default_pipeline':'scrub'}}
          """)
  void requestThatNamesAPipelineIsRefusedWholeAndRetryably(String path, String body) {
    long rows = rowsTaken();

    HttpResponse<String> answer = send("PUT", path, body.replace('~', '\n'), "curl/8");

    assertThat(expect(429, answer).at("/error/reason").asString())
        .contains("scrub\"", "--redact", "--ignore-pipelines");
    assertThat(answer.headers().firstValue("Retry-After")).isPresent();
    assertThat(rowsTaken()).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /_ingest/pipeline/scrub      | 400 | --redact     | {'processors':[{'remove':{'field':'password'}}]}
          /_ingest/pipeline/scrub      | 400 | --redact     | {'processors':[{'script':{'source':'ctx.clear()'}}]}
          /_ilm/policy/logs            | 400 | retention    | {'policy':{'phases':{'delete':{'min_age':'30d','actions':{'delete':{}}}}}}
          /_data_stream/app/_lifecycle | 400 | retention    | {'data_retention':'7d'}
          /_index_template/app         | 400 | retention    | {'template':{'lifecycle':{'data_retention':'7d'}}}
          /_ilm/policy/logs            | 400 | valid JSON   | {'policy':{'phases':
          /_ilm/policy/logs            | 200 | acknowledged | {'policy':{'phases':{'hot':{'actions':{'rollover':{'max_age':'30d'}}}}}}
          /_index_template/app         | 400 | --redact     | {'template':{'mappings':{'_source':{'excludes':['password']}}}}
          /_ingest/pipeline/filebeat-9.1.0-drop-user-password | 400 | --redact | {'processors':[{'remove':{'field':'password'}}]}
          /_ingest/pipeline/winlogbeat-9.1.0-scrub | 400 | --redact | {'processors':[{'remove':{'field':'password'}}]}
          /_data_stream/app/_lifecycle | 200 | acknowledged | {'data_retention':null}
          /_data_stream/app            | 200 | acknowledged | ` `
          /_template/app               | 200 | acknowledged | {'mappings':{'properties':{'data_retention':{}}},'settings':{'default_pipeline':'_none'}}
          /_ingest/pipeline/filebeat-9.1.0-nginx-access-pipeline | 200 | acknowledged | {'processors':[{'remove':{'field':'message'}}]}
          """)
  void agreesToNoSetupThatWouldRemoveSomething(String path, int status, String text, String body) {
    assertThat(expect(status, send("PUT", path, body, "curl/8")).toString()).contains(text);
  }

  @Test
  void setupIsAbsentForThoseWhoWouldOtherwiseKeepItToThemselves() {
    expect(404, send("GET", "/_ingest/pipeline/scrub", "", "curl/8"));
    expect(404, send("GET", "/_ilm/policy/filebeat", "", BEAT));
    expect(404, send("GET", "/_index_template/filebeat-9.1.0", "", BEAT));
    expect(200, send("GET", "/_ilm/policy/custom", "", "Logstash/9.1.0"));
  }

  private CompletableFuture<HttpResponse<String>> force(String path, String body, String agent) {
    return CompletableFuture.supplyAsync(
        () -> send("POST", path + "?commit=force", body, agent), task -> new Thread(task).start());
  }

  private HttpResponse<String> keyed(String path, String body) {
    return server.postIngest(
        path, body, "Content-Type", "application/json", "Idempotency-Key", path);
  }

  private static List<Integer> statuses(HttpResponse<String> answer) {
    return expect(200, answer).findValues("status").stream().map(JsonNode::asInt).toList();
  }

  private HttpResponse<String> bulk(String body, String agent) {
    return send("POST", "/events/_bulk", body, agent);
  }

  private HttpResponse<String> send(String method, String path, String body, String agent) {
    return TestServer.send(
        method,
        server.ingestUrl() + path,
        body.replace('\'', '"').getBytes(UTF_8),
        "User-Agent",
        agent,
        "Content-Type",
        "application/json");
  }

  private long rowsTaken() {
    return (long) server.metric("siglake_ingest_rows_total");
  }
}
