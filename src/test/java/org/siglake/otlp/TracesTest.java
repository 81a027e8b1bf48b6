package org.siglake.otlp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.exporter.otlp.trace.OtlpGrpcSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest(flags = "--max-document-bytes=2000")
class TracesTest {
  private static final Instant START = Instant.ofEpochSecond(1_790_000_000, 123_456_789);
  @Autowired private TestServer server;

  private List<String> stored(String expression, String condition) {
    return server.column(
        "SELECT "
            + expression
            + " FROM \"siglake-traces-default\" WHERE "
            + condition
            + " ORDER BY timestamp_ns");
  }

  private JsonNode post(String commit, String spans) {
    String body = "{'resourceSpans':[{'scopeSpans':[{'spans':[" + spans + "]}]}]}";
    return expect(
        200,
        server.postIngest(
            "/v1/traces?commit=" + commit,
            body.replace('\'', '"'),
            "Content-Type",
            "application/json"));
  }

  private static JsonNode json(String text) {
    return TestServer.JSON.readTree(text.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "grpc"})
  void spansOfTheJavaSdkComeBackWithParentsAttributesEventsAndLinks(String transport) {
    SpanExporter exporter =
        transport.equals("http")
            ? OtlpHttpSpanExporter.builder().setEndpoint(server.ingestUrl() + "/v1/traces").build()
            : OtlpGrpcSpanExporter.builder()
                .setEndpoint(server.addresses().get("grpc"))
                .setCompression("gzip")
                .build();
    Span root;
    try (SdkTracerProvider provider =
        SdkTracerProvider.builder()
            .setResource(
                Resource.builder().put("service.name", transport).put("host.name", "web-1").build())
            .addSpanProcessor(BatchSpanProcessor.builder(exporter).build())
            .build()) {
      Tracer tracer = provider.get("shop");
      root =
          tracer
              .spanBuilder("GET /cart")
              .setSpanKind(SpanKind.SERVER)
              .setStartTimestamp(START)
              .startSpan();
      tracer
          .spanBuilder("charge")
          .setParent(Context.root().with(root))
          .setSpanKind(SpanKind.CLIENT)
          .setStartTimestamp(START.plusNanos(1))
          .addLink(root.getSpanContext(), Attributes.builder().put("why", "retry").build())
          .setAttribute("order", 9007199254740993L)
          .startSpan()
          .addEvent("declined", Attributes.builder().put("code", 51).build(), START.plusNanos(2))
          .setStatus(StatusCode.ERROR, "no funds")
          .end(START.plusNanos(8));
      root.end(START.plusSeconds(1));
      assertThat(provider.forceFlush().join(1, TimeUnit.MINUTES).isSuccess()).isTrue();
    }

    String traceId = root.getSpanContext().getTraceId();
    String rootId = root.getSpanContext().getSpanId();
    String trace = "trace_id = '" + traceId + "' AND service = '" + transport + "'";
    assertThat(
            stored(
                "concat_ws('|', name, kind, status_code, duration_nanos, timestamp_ns, parent_span_id)",
                trace))
        .containsExactly(
            "GET /cart|server|unset|1000000000|1790000000123456789",
            "charge|client|error|7|1790000000123456790|" + rootId);
    assertThat(stored("span_id", trace)).startsWith(rootId);
    assertThat(json(stored("attributes", trace).get(1)))
        .isEqualTo(
            json(
                """
            {'host.name': 'web-1', 'scope.name': 'shop', 'order': 9007199254740993, 'status_message': 'no funds',
             'events': [{'time_unix_nano': 1790000000123456791, 'name': 'declined', 'attributes': {'code': 51}}],
             'links': [{'trace_id': '%s', 'span_id': '%s', 'attributes': {'why': 'retry'}}]}
            """
                    .formatted(traceId, rootId)));
  }

  @Test
  void attributeWithTheNameOfAColumnIsKeptBesideIt() {
    post(
        "force",
        """
        {'traceId': 'AB01', 'spanId': 'not-hex', 'name': 'own', 'kind': 'SPAN_KIND_CONSUMER', 'startTimeUnixNano': '5',
         'status': {'code': 1}, 'events': [{}], 'attributes': [
           {'key': 'name', 'value': {'stringValue': 'theirs'}}, {'key': 'parent_span_id', 'value': {'intValue': 1}}]}
        """);

    assertThat(
            stored(
                "concat_ws('|', span_id, parent_span_id, service, name, kind, status_code, timestamp_ns)",
                "trace_id = 'ab01'"))
        .containsExactly("not-hex|unknown_service|own|consumer|ok|5");
    assertThat(json(stored("attributes", "trace_id = 'ab01'").get(0)))
        .isEqualTo(
            json("{'attributes.name': 'theirs', 'attributes.parent_span_id': 1, 'events': [{}]}"));
  }

  @Test
  void spanWithOddTimesIsKeptAndAnOversizedOneIsRefusedAlone() {
    JsonNode answer =
        post(
            "wait_for",
            """
        {'traceId': '02', 'startTimeUnixNano': 9, 'endTimeUnixNano': 8, 'kind': 77},
        {'traceId': '02', 'name': '%s'},
        {'traceId': '02', 'startTimeUnixNano': '18446744073709551615'}
        """
                .formatted("x".repeat(2000)));

    assertThat(answer.at("/partialSuccess/rejectedSpans").asString()).isEqualTo("1");
    assertThat(stored("kind || attributes", "trace_id = '02' AND duration_nanos IS NULL"))
        .containsExactly(
            "77{\"end_time_unix_nano\":8}",
            "unspecified{\"start_time_unix_nano\":18446744073709551615}");
  }
}
