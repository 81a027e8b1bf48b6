package org.siglake.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import com.google.protobuf.util.JsonFormat;
import io.grpc.ManagedChannel;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.LogsServiceGrpc;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.siglake.retention.StoredText;
import org.siglake.testing.EventStream;
import org.siglake.testing.FileTree;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** Each secret here has the text {@code s3cret}. JSON is written with ' for ". */
@ServerTest(
    manual = true,
    flags = {
      "--redact=drop:password\ndrop:user.token",
      "--redact=mask:key-\\w{3,9}",
      "--redact=mask:\\d{9,}",
      "--ignore-pipelines=scrub,team-*"
    })
class RedactionTest {
  private static final String ATTRIBUTES =
      """
      'attributes':[
        {'key':'db.password','value':{'stringValue':'s3cret'}},
        {'key':'note','value':{'stringValue':'key-s3cret'}},
        {'key':'user','value':{'kvlistValue':{'values':[
          {'key':'token','value':{'stringValue':'s3cret'}},{'key':'id','value':{'intValue':7}}]}}}]
      """;

  @Autowired private TestServer server;

  @AfterEach
  void theWalHasNoSecret() throws IOException {
    for (Path segment : FileTree.files(server.dataDirectory().resolve("wal"), ".wal")) {
      assertThat(StoredText.of(segment)).doesNotContain("s3cret");
    }
  }

  @Test
  void documentsAreRedactedBeforeTheWalAndLiveTail() throws IOException {
    String sent =
        "{'message':'use key-s3cret','Password':'s3cret','user':{'token':'s3cret','id':7}}";
    try (EventStream tail = EventStream.open(server, "?index=fluentd")) {
      expect(200, post("/fluentd/_bulk?pipeline=scrub", bulkBody(List.of(sent))));
      expect(201, post("/fluentd/_doc?pipeline=team-a", sent));

      assertThat(List.of(tail.next(), tail.next()))
          .map(event -> event.data().get("row").toString())
          .containsOnly(json("{'message':'use [REDACTED]','user':{'id':7}}"));
    }
    assertThat(server.column("SELECT raw || attributes FROM fluentd"))
        .hasSize(2)
        .containsOnly(json("use [REDACTED]{'user':{'id':7}}"));
    assertThat(FileTree.files(server.dataDirectory().resolve("wal"), ".wal")).isNotEmpty();
  }

  @Test
  void rulesSeeTheKeysThatFillColumnsAndLiveTailShowsThemAsSent() throws IOException {
    String bytes = Arrays.toString("use key-s3cret".getBytes(ISO_8859_1));
    List<String> sent =
        List.of(
            "{'time':1790841600000,'msg':'use key-s3cret','hostname':'key-s3cret'}",
            "{'__REALTIME_TIMESTAMP':'1790841600000000','MESSAGE':%s,'_HOSTNAME':'key-s3cret'}"
                .formatted(bytes),
            "{'ts':1790841600,'t':4111111111111111,'@mt':'use {K}','K':'key-s3cret',"
                + "'MachineName':'key-s3cret','@tr':'key-s3cret'}");
    try (EventStream tail = EventStream.open(server, "?index=pino")) {
      expect(200, post("/pino/_bulk", bulkBody(sent)));

      assertThat(tail.next().data().get("row"))
          .hasToString(
              json("{'time':1790841600000,'msg':'use [REDACTED]','hostname':'[REDACTED]'}"));
    }
    assertThat(server.column("SELECT concat_ws(' ', timestamp_ns, host, raw) FROM pino"))
        .hasSize(3)
        .containsOnly("1790841600000000000 [REDACTED] use [REDACTED]");
    assertThat(server.column("SELECT attributes FROM pino").toString())
        .doesNotContain("s3cret", "4111");
  }

  @Test
  void everyPartOfALogIsRedactedOverHttpAndGrpc() throws IOException {
    String export =
        """
        {'resourceLogs':[{'resource':{'attributes':[
            {'key':'host.name','value':{'stringValue':'key-s3cret'}},
            {'key':'password','value':{'stringValue':'s3cret'}}]},
          'scopeLogs':[{'scope':{'name':'key-s3cret',%1$s},'logRecords':[
            {'timeUnixNano':1,'severityText':'key-s3cret',%1$s,
             'body':{'stringValue':'got {\\'password\\':\\'s3cret\\'} key-s3cret'}},
            {'timeUnixNano':2,'body':{'kvlistValue':{'values':[
              {'key':'password','value':{'stringValue':'s3cret'}},
              {'key':'card','value':{'intValue':4111111111111111}}]}}},
            {'timeUnixNano':3,'body':{'bytesValue':'%2$s'}}]}]}]}
        """
            .formatted(ATTRIBUTES, base64("key-s3cret"));
    ExportLogsServiceRequest.Builder message = ExportLogsServiceRequest.newBuilder();
    JsonFormat.parser().merge(json(export), message);

    expect(200, post("/v1/logs", export));
    ManagedChannel channel = server.openGrpcChannel();
    try {
      assertThat(
              LogsServiceGrpc.newBlockingStub(channel).export(message.build()).hasPartialSuccess())
          .isFalse();
    } finally {
      channel.shutdownNow();
    }

    assertThat(server.column("SELECT raw FROM events GROUP BY raw HAVING count(*) = 2"))
        .containsExactlyInAnyOrder(
            "got {} [REDACTED]", json("{'card':'[REDACTED]'}"), '"' + base64("[REDACTED]") + '"');
    assertThat(
            server.column(
                "SELECT DISTINCT host || source || attr_get(attributes, 'user') FROM events"))
        .containsExactly(json("[REDACTED][REDACTED]{'id':7}"));
  }

  @Test
  void everyPartOfASpanIsRedactedButItsIdsAndTimes() {
    String export =
        """
        {'resourceSpans':[{'resource':{%1$s},'scopeSpans':[{'spans':[{
          'spanId':'1234567890123456','name':'GET key-s3cret',%1$s,
          'startTimeUnixNano':1000000001,'endTimeUnixNano':3000000001,
          'status':{'message':'key-s3cret'},
          'events':[{'name':'key-s3cret',%1$s}],'links':[{'traceState':'key-s3cret',%1$s}]}]}]}]}
        """;

    expect(200, post("/v1/traces", export.formatted(ATTRIBUTES)));

    assertThat(
            server.column(
                "SELECT concat_ws(' ', name, span_id, timestamp_ns, duration_nanos)"
                    + " FROM \"siglake-traces-default\""))
        .containsExactly("GET [REDACTED] 1234567890123456 1000000001 2000000000");
  }

  @Test
  void noErrorQuotesWhatWasSent() {
    String broken = "{'password':s3cret}";
    for (HttpResponse<String> answer :
        List.of(
            post("/events/_bulk", bulkBody(List.of(broken))),
            post("/events/_bulk", broken),
            post("/events/_doc", broken),
            post("/v1/logs", broken))) {
      assertThat(answer.body()).contains("JSON", "--redact").doesNotContain("s3cret");
    }
  }

  @Test
  void onlyAListedPipelineIsAgreedTo() {
    String pipeline = "{'processors':[{'remove':{'field':'password'}}]}";

    expect(200, post("/_ingest/pipeline/scrub", pipeline));
    expect(200, post("/_template/app", "{'settings':{'default_pipeline':'team-b'}}"));
    expect(400, post("/_ingest/pipeline/scrubber", pipeline));
    expect(429, post("/events/_doc?pipeline=scrubber", "{}"));
  }

  private HttpResponse<String> post(String path, String body) {
    return server.postIngest(path, json(body), "Content-Type", "application/json");
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
