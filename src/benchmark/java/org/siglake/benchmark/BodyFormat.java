package org.siglake.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.resource.v1.Resource;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** How a batch of rows is sent. */
enum BodyFormat {
  BULK("application/x-ndjson", "/events/_bulk"),
  OTLP("application/x-protobuf", "/v1/logs"),
  LOKI_JSON("application/json", "/loki/api/v1/push"),
  LOKI_PROTOBUF("application/x-protobuf", "/loki/api/v1/push");

  static final String BULK_ACTION = "{\"create\":{}}\n";

  private static final DateTimeFormatter MILLISECONDS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private final String contentType;
  private final String siglakeRoute;

  BodyFormat(String contentType, String siglakeRoute) {
    this.contentType = contentType;
    this.siglakeRoute = siglakeRoute;
  }

  String siglakeRoute() {
    return siglakeRoute;
  }

  String table() {
    return this == BULK || this == OTLP ? "events" : "loki";
  }

  String contentType() {
    return contentType;
  }

  byte[] encode(List<LogRow> rows) {
    return switch (this) {
      case BULK -> bulk(rows);
      case OTLP -> otlp(rows);
      case LOKI_JSON -> LokiBodies.json(rows);
      case LOKI_PROTOBUF -> LokiBodies.protobuf(rows);
    };
  }

  /** OTLP and Loki answer with nothing unless they refused records. */
  boolean tookEveryRow(byte[] answer) {
    return this == BULK
        ? new String(answer, 0, Math.min(answer.length, 100), UTF_8).contains("\"errors\":false")
        : answer.length == 0;
  }

  static String time(long epochMillis) {
    return MILLISECONDS.format(Instant.ofEpochMilli(epochMillis));
  }

  private static byte[] bulk(List<LogRow> rows) {
    StringBuilder body = new StringBuilder();
    for (LogRow row : rows) {
      body.append(BULK_ACTION)
          .append("{\"@timestamp\":\"")
          .append(time(row.epochMillis()))
          .append('"');
      row.appendMembers(body);
      body.append("}\n");
    }
    return body.toString().getBytes(UTF_8);
  }

  /** One resource for each pod, as a collector would send them. */
  private static byte[] otlp(List<LogRow> rows) {
    Map<String, List<PodRow>> pods =
        rows.stream()
            .map(PodRow.class::cast)
            .collect(
                Collectors.groupingBy(
                    row -> row.pod().name(), LinkedHashMap::new, Collectors.toList()));
    ExportLogsServiceRequest.Builder request = ExportLogsServiceRequest.newBuilder();
    for (List<PodRow> lines : pods.values()) {
      ScopeLogs.Builder records = ScopeLogs.newBuilder();
      lines.forEach(row -> records.addLogRecords(logRecord(row)));
      Resource.Builder resource = Resource.newBuilder();
      lines
          .get(0)
          .pod()
          .resource()
          .forEach((key, value) -> resource.addAttributes(attribute(key, text(value))));
      request.addResourceLogs(
          ResourceLogs.newBuilder().setResource(resource).addScopeLogs(records));
    }
    return request.build().toByteArray();
  }

  private static LogRecord.Builder logRecord(PodRow row) {
    Pod pod = row.pod();
    String file =
        "/var/log/pods/%s_%s_%s/%s/0.log"
            .formatted(pod.workload().namespace(), pod.name(), pod.uid(), pod.workload().name());
    return LogRecord.newBuilder()
        .setTimeUnixNano(TimeUnit.MILLISECONDS.toNanos(row.epochMillis()))
        .setBody(text(row.message()))
        .setTraceId(ByteString.fromHex(Objects.requireNonNullElse(row.traceId(), "")))
        .addAttributes(attribute("log.iostream", text(row.stream())))
        .addAttributes(attribute("log.file.path", text(file)));
  }

  private static KeyValue.Builder attribute(String key, AnyValue.Builder value) {
    return KeyValue.newBuilder().setKey(key).setValue(value);
  }

  private static AnyValue.Builder text(String value) {
    return AnyValue.newBuilder().setStringValue(value);
  }
}
