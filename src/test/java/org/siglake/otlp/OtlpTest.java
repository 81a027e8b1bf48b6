package org.siglake.otlp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.testing.TestServer.expect;

import com.google.rpc.Status;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.logs.Severity;
import io.opentelemetry.exporter.otlp.http.logs.OtlpHttpLogRecordExporter;
import io.opentelemetry.exporter.otlp.logs.OtlpGrpcLogRecordExporter;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import io.opentelemetry.proto.collector.logs.v1.LogsServiceGrpc;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.ArrayValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.sdk.logs.SdkLoggerProvider;
import io.opentelemetry.sdk.logs.export.BatchLogRecordProcessor;
import io.opentelemetry.sdk.logs.export.LogRecordExporter;
import io.opentelemetry.sdk.resources.Resource;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest
class OtlpTest {
  private static final AtomicInteger SERVICES = new AtomicInteger();
  private static final String PROTOBUF = "application/x-protobuf";

  @Autowired private TestServer server;
  private static ManagedChannel channel;

  /** Each test's rows are told from the others' by their source. */
  private final String service = "service-" + SERVICES.incrementAndGet();

  @BeforeAll
  static void start(@Autowired TestServer server) {
    channel = server.openGrpcChannel();
  }

  @AfterAll
  static void stop() {
    channel.shutdownNow();
  }

  private List<String> stored(String expression) {
    return server.column(
        "SELECT "
            + expression
            + " FROM events WHERE source = '"
            + service
            + "' ORDER BY timestamp_ns");
  }

  private String json(String records) {
    return "{'resourceLogs':[{'scopeLogs':[{'scope':{'name':'%s'},'logRecords':[%s]}]}]}"
        .formatted(service, records)
        .replace('\'', '"');
  }

  private HttpResponse<String> postJson(String body) {
    return server.postIngest("/v1/logs", body, "Content-Type", "application/json; charset=utf-8");
  }

  private ExportLogsServiceRequest export(LogRecord.Builder... records) {
    ExportLogsServiceRequest.Builder request = ExportLogsServiceRequest.newBuilder();
    var scope = request.addResourceLogsBuilder().addScopeLogsBuilder();
    scope.getScopeBuilder().setName(service);
    Stream.of(records).forEach(scope::addLogRecords);
    return request.build();
  }

  private static LogRecord.Builder line(String text) {
    return LogRecord.newBuilder().setBody(AnyValue.newBuilder().setStringValue(text));
  }

  private HttpResponse<byte[]> postProtobuf(byte[] body) {
    return TestServer.send(
        "POST",
        server.ingestUrl() + "/v1/logs",
        body,
        BodyHandlers.ofByteArray(),
        "Content-Type",
        PROTOBUF);
  }

  @ParameterizedTest
  @CsvSource({"http, none", "http, gzip", "grpc, none", "grpc, gzip"})
  void exportersOfTheJavaSdkDeliver(String transport, String compression) {
    LogRecordExporter exporter =
        transport.equals("http")
            ? OtlpHttpLogRecordExporter.builder()
                .setEndpoint(server.ingestUrl() + "/v1/logs")
                .setCompression(compression)
                .build()
            : OtlpGrpcLogRecordExporter.builder()
                .setEndpoint(server.addresses().get("grpc"))
                .setCompression(compression)
                .build();
    try (SdkLoggerProvider provider =
        SdkLoggerProvider.builder()
            .setResource(
                Resource.builder().put("service.name", service).put("host.name", "web-1").build())
            .addLogRecordProcessor(BatchLogRecordProcessor.builder(exporter).build())
            .build()) {
      for (long n = 1; n <= 1000; n++) {
        provider
            .get("cart")
            .logRecordBuilder()
            .setTimestamp(n, TimeUnit.NANOSECONDS)
            .setSeverity(Severity.WARN)
            .setBody("line " + n)
            .setAttribute(AttributeKey.longKey("n"), n)
            .emit();
      }
      assertThat(provider.forceFlush().join(1, TimeUnit.MINUTES).isSuccess()).isTrue();
    }
    assertThat(stored("host || ' ' || raw || ' ' || attributes"))
        .isEqualTo(
            IntStream.rangeClosed(1, 1000)
                .mapToObj(
                    n ->
                        "web-1 line "
                            + n
                            + " {\"scope.name\":\"cart\",\"n\":"
                            + n
                            + ",\"severity_number\":13}")
                .toList());
  }

  @Test
  void fillsEveryColumnWhateverTheOrderOfTheFields() {
    String body =
        """
        {"resourceLogs": [{
          "scopeLogs": [{
            "logRecords": [{
              "timeUnixNano": "1790000000123456789", "severityText": "WARN", "severityNumber": 13,
              "traceId": "5B8EFFF798038103D269B633813FC60C", "span_id": "eee19b7ec3c1b174",
              "eventName": "paid", "flags": 1, "unknown": {"a": [1]},
              "body": {"stringValue": "paid \\"twice\\""},
              "attributes": [
                {"value": {"stringValue": "record"}, "key": "zone"},
                {"key": "sourcetype", "value": {"stringValue": "app"}},
                {"key": "index", "value": {"stringValue": "shop"}}]}],
            "scope": {"name": "lib", "attributes": [
              {"key": "zone", "value": {"stringValue": "scope"}},
              {"key": "tier", "value": {"intValue": 2}}]}}],
          "resource": {"attributes": [
            {"key": "host.name", "value": {"stringValue": "web-1"}},
            {"key": "service.name", "value": {"stringValue": "%s"}},
            {"key": "tier", "value": {"intValue": 1}},
            {"key": "k8s.namespace", "value": {"stringValue": "prod"}}]}}]}
        """;
    assertThat(expect(200, postJson(body.formatted(service)))).isEmpty();

    assertThat(stored("timestamp")).containsExactly("2026-09-21T14:13:20.123456Z");
    assertThat(stored("concat_ws('|', host, sourcetype, index, raw, timestamp_ns)"))
        .containsExactly("web-1|app|shop|paid \"twice\"|1790000000123456789");
    assertThat(TestServer.JSON.readTree(stored("attributes").get(0)))
        .isEqualTo(
            TestServer.JSON.readTree(
                """
                {"k8s.namespace": "prod", "scope.name": "lib", "tier": 2, "zone": "record",
                 "severity_text": "WARN", "severity_number": 13, "event_name": "paid",
                 "trace_id": "5b8efff798038103d269b633813fc60c", "span_id": "eee19b7ec3c1b174"}
                """));
  }

  @Test
  void fallsBackForEverythingThatIsAbsent() {
    Instant before = Instant.now();
    expect(200, postJson("{\"resourceLogs\":[{\"scopeLogs\":[{\"logRecords\":[{}]}]}]}"));

    JsonNode row = server.sql("SELECT * FROM events WHERE source = 'otel'").at("/rows/0");
    assertThat(
            Stream.of("host", "sourcetype", "index", "raw")
                .map(column -> row.get(column).asString()))
        .containsExactly("unknown", "otel:logs", "main", "");
    assertThat(row.get("attributes").isNull()).isTrue();
    assertThat(Instant.EPOCH.plusNanos(row.get("timestamp_ns").asLong()))
        .isBetween(before, Instant.now());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'intValue':'9223372036854775807'}                                     | 9223372036854775807
          {'intValue':-7}                                                        | -7
          {'intValue':7.0}                                                       | 7
          {'boolValue':false}                                                    | false
          {'doubleValue':3}                                                      | 3.0
          {'doubleValue':'NaN'}                                                  | "NaN"
          {'doubleValue':'-Infinity'}                                            | "-Infinity"
          {'bytesValue':'AP8='}                                                  | "AP8="
          {'arrayValue':{'values':[{'stringValue':'a\\n'},{},{'arrayValue':{}}]}} | ["a\\n",null,[]]
          {'kvlistValue':{'values':[{'key':'k','value':{'kvlistValue':{}}}]}}    | {"k":{}}
          """)
  void valueThatIsNoStringIsStoredAsJson(String value, String expected) {
    expect(
        200,
        postJson(json("{'body':%1$s,'attributes':[{'key':'v','value':%1$s}]}".formatted(value))));
    assertThat(stored("raw")).containsExactly(expected);
    assertThat(stored("attributes").get(0)).endsWith("\"v\":" + expected + "}");
  }

  @Test
  void keepsAnOddTraceIdAndANullValue() {
    expect(
        200,
        postJson(
            json(
                "{'timeUnixNano':1,'traceId':'ABCD','body':{'doubleValue':null}},{'timeUnixNano':2,'traceId':'not-hex'}")));
    assertThat(stored("raw || attr_get(attributes, 'trace_id')"))
        .containsExactly("abcd", "not-hex");
  }

  @Test
  void timeOfZeroFallsBackToTheObservedTimeAndTheAnswerIsProtobuf() {
    HttpResponse<byte[]> answer =
        postProtobuf(
            export(
                    line("a").setObservedTimeUnixNano(42),
                    line("b").setTimeUnixNano(-1).setObservedTimeUnixNano(43))
                .toByteArray());
    assertThat(answer.statusCode()).isEqualTo(200);
    assertThat(answer.headers().firstValue("Content-Type")).contains(PROTOBUF);
    assertThat(stored("timestamp_ns")).containsExactly("42", "43");
    assertThat(stored("attr_get(attributes, 'time_unix_nano')"))
        .containsExactly(null, "18446744073709551615");
  }

  @Test
  void mendsAndCountsTextThatIsNotUnicode() {
    double before = server.metric("siglake_ingest_repaired_texts_total");
    byte[] protobuf =
        export(line("caf~").setTimeUnixNano(1), line("fine").setTimeUnixNano(2)).toByteArray();
    postProtobuf(new String(protobuf, ISO_8859_1).replace('~', '\u00e9').getBytes(ISO_8859_1));
    String records =
        "{'timeUnixNano':3,'body':{'stringValue':'caf\u00e9'}},{'timeUnixNano':4,'body':{'stringValue':'cut\\ud83d'}}";
    expect(
        200,
        server.postIngest(
            "/v1/logs?commit=force",
            json(records).getBytes(ISO_8859_1),
            "Content-Type",
            "application/json"));

    assertThat(stored("raw")).containsExactly("caf\uFFFD", "fine", "caf\uFFFD", "cut\uFFFD");
    assertThat(server.metric("siglake_ingest_repaired_texts_total") - before).isEqualTo(3);
  }

  @Test
  void takesAGrpcMessageOfTwentyMebibytes() {
    LogRecord.Builder[] records =
        Collections.nCopies(20, line("x".repeat(1 << 20))).toArray(LogRecord.Builder[]::new);
    assertThat(LogsServiceGrpc.newBlockingStub(channel).export(export(records)).hasPartialSuccess())
        .isFalse();
    assertThat(stored("length(raw)")).hasSize(20).containsOnly("1048576");
  }

  @Test
  void recordOverALimitIsRefusedAloneAndReported() throws IOException {
    AnyValue deep = AnyValue.getDefaultInstance();
    for (int level = 0; level < 101; level++) {
      deep = AnyValue.newBuilder().setArrayValue(ArrayValue.newBuilder().addValues(deep)).build();
    }
    LogRecord.Builder wide = line("wide");
    IntStream.rangeClosed(0, 100_000).forEach(i -> wide.addAttributesBuilder().setKey("k" + i));
    byte[] body =
        export(line("x".repeat(17 << 20)), wide, line("kept"), LogRecord.newBuilder().setBody(deep))
            .toByteArray();
    var partial =
        ExportLogsServiceResponse.parseFrom(postProtobuf(body).body()).getPartialSuccess();

    assertThat(partial.getRejectedLogRecords()).isEqualTo(3);
    assertThat(partial.getErrorMessage()).contains("--max-document-bytes");
    assertThat(stored("raw")).containsExactly("kept");
  }

  @Test
  void protobufThatIsCutAnywhereWritesNothing() throws IOException {
    byte[] whole = export(line("one"), line("two")).toByteArray();
    for (int length = 1; length < whole.length; length++) {
      HttpResponse<byte[]> answer = postProtobuf(Arrays.copyOf(whole, length));
      assertThat(answer.statusCode()).as("cut at %d", length).isEqualTo(400);
      assertThat(Status.parseFrom(answer.body()).getMessage())
          .startsWith("The body is not an OTLP logs export");
    }
    assertThat(stored("raw")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'timeUnixNano':'soon'}          | timeUnixNano must be a whole number
          {'timeUnixNano':1e999999999}     | timeUnixNano must be a whole number
          {'body':'text'}                  | body must be an object
          {'attributes':{'a':1}}           | attributes must be an array
          {'body':{'boolValue':'yes'}}     | boolValue must be true or false
          {'body':                         | line 1, column
          """)
  void badJsonNamesItsFaultAndWritesNothing(String record, String message) {
    assertThat(expect(400, postJson(json("{}," + record))).get("message").asString())
        .contains(message);
    assertThat(stored("raw")).isEmpty();
  }

  @Test
  void refusesAnUnknownMediaTypeAndAnotherTenant() {
    assertThat(
            expect(415, server.postIngest("/v1/logs", "{}", "Content-Type", "text/plain"))
                .get("message")
                .asString())
        .contains("text/plain", "application/json");

    Metadata headers = new Metadata();
    headers.put(Metadata.Key.of("x-scope-orgid", Metadata.ASCII_STRING_MARSHALLER), "acme");
    var stub =
        LogsServiceGrpc.newBlockingStub(channel)
            .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
    assertThatThrownBy(() -> stub.export(export(line("a"))))
        .hasMessageStartingWith("PERMISSION_DENIED");
    assertThat(stored("raw")).isEmpty();
  }
}
