package org.siglake.client.demo;

import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.logs.v1.SeverityNumber;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;

/** Collects logs and spans, and gives them as the bodies of OTLP requests. Not thread-safe. */
public final class Telemetry {
  /** The severities that the shop uses. */
  enum Level {
    INFO,
    WARN,
    ERROR
  }

  private final Map<Pod, ScopeLogs.Builder> logs = new LinkedHashMap<>();
  private final Map<Pod, ScopeSpans.Builder> spans = new LinkedHashMap<>();

  Telemetry() {}

  public byte[] logsRequest() {
    ExportLogsServiceRequest.Builder request = ExportLogsServiceRequest.newBuilder();
    logs.forEach(
        (pod, scope) ->
            request.addResourceLogsBuilder().setResource(resource(pod)).addScopeLogs(scope));
    return request.build().toByteArray();
  }

  public byte[] tracesRequest() {
    ExportTraceServiceRequest.Builder request = ExportTraceServiceRequest.newBuilder();
    spans.forEach(
        (pod, scope) ->
            request.addResourceSpansBuilder().setResource(resource(pod)).addScopeSpans(scope));
    return request.build().toByteArray();
  }

  LogRecord.Builder log(Pod pod, Instant time, Level level, String message) {
    return logs.computeIfAbsent(pod, first -> ScopeLogs.newBuilder())
        .addLogRecordsBuilder()
        .setTimeUnixNano(nanos(time))
        .setSeverityText(level.name())
        .setSeverityNumber(SeverityNumber.valueOf("SEVERITY_NUMBER_" + level))
        .setBody(AnyValue.newBuilder().setStringValue(message));
  }

  Span.Builder span(Pod pod) {
    return spans.computeIfAbsent(pod, first -> ScopeSpans.newBuilder()).addSpansBuilder();
  }

  static KeyValue attribute(String key, String value) {
    return KeyValue.newBuilder()
        .setKey(key)
        .setValue(AnyValue.newBuilder().setStringValue(value))
        .build();
  }

  static KeyValue attribute(String key, long value) {
    return KeyValue.newBuilder()
        .setKey(key)
        .setValue(AnyValue.newBuilder().setIntValue(value))
        .build();
  }

  static long nanos(Instant time) {
    return ChronoUnit.NANOS.between(Instant.EPOCH, time);
  }

  private static Resource resource(Pod pod) {
    return Resource.newBuilder()
        .addAttributes(attribute("service.name", pod.service()))
        .addAttributes(attribute("service.version", pod.version()))
        .addAttributes(attribute("host.name", pod.host()))
        .build();
  }
}
