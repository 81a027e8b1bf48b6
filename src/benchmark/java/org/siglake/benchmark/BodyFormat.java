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
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** How a batch of rows is sent. */
enum BodyFormat {
  BULK("application/x-ndjson"),
  OTLP("application/x-protobuf");

  static final String BULK_ACTION = "{\"create\":{}}\n";

  private static final DateTimeFormatter MILLISECONDS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private final String contentType;

  BodyFormat(String contentType) {
    this.contentType = contentType;
  }

  String contentType() {
    return contentType;
  }

  byte[] encode(List<LogRow> rows) {
    return this == BULK ? bulk(rows) : otlp(rows);
  }

  /** OTLP answers with an empty message unless it refused records. */
  boolean tookEveryRow(byte[] answer) {
    return this == BULK
        ? new String(answer, 0, Math.min(answer.length, 100), UTF_8).contains("\"errors\":false")
        : answer.length == 0;
  }

  private static byte[] bulk(List<LogRow> rows) {
    StringBuilder body = new StringBuilder(rows.size() * 320);
    for (LogRow row : rows) {
      body.append(BULK_ACTION).append("{\"@timestamp\":\"");
      MILLISECONDS.formatTo(Instant.ofEpochMilli(row.epochMillis()), body);
      body.append("\",\"message\":\"").append(row.message());
      body.append("\",\"service.name\":\"").append(row.service());
      body.append("\",\"host.name\":\"").append(row.host());
      body.append("\",\"level\":\"").append(row.level());
      body.append("\",\"trace_id\":\"").append(row.traceId());
      body.append("\",\"user_id\":\"").append(row.userId());
      body.append("\",\"region\":\"").append(row.region());
      body.append("\",\"method\":\"").append(row.method());
      body.append("\",\"status\":").append(row.status());
      body.append(",\"duration_ms\":").append(row.durationMillis()).append("}\n");
    }
    return body.toString().getBytes(UTF_8);
  }

  /** One resource for each host, as a collector would send them. */
  private static byte[] otlp(List<LogRow> rows) {
    Map<String, List<LogRow>> hosts =
        rows.stream()
            .collect(Collectors.groupingBy(LogRow::host, LinkedHashMap::new, Collectors.toList()));
    ExportLogsServiceRequest.Builder request = ExportLogsServiceRequest.newBuilder();
    for (List<LogRow> host : hosts.values()) {
      ScopeLogs.Builder records = ScopeLogs.newBuilder();
      host.forEach(row -> records.addLogRecords(logRecord(row)));
      Resource.Builder resource =
          Resource.newBuilder()
              .addAttributes(attribute("service.name", text(host.get(0).service())))
              .addAttributes(attribute("host.name", text(host.get(0).host())));
      request.addResourceLogs(
          ResourceLogs.newBuilder().setResource(resource).addScopeLogs(records));
    }
    return request.build().toByteArray();
  }

  private static LogRecord.Builder logRecord(LogRow row) {
    return LogRecord.newBuilder()
        .setTimeUnixNano(TimeUnit.MILLISECONDS.toNanos(row.epochMillis()))
        .setBody(text(row.message()))
        .setTraceId(ByteString.fromHex(row.traceId()))
        .addAttributes(attribute("level", text(row.level())))
        .addAttributes(attribute("user_id", text(row.userId())))
        .addAttributes(attribute("region", text(row.region())))
        .addAttributes(attribute("method", text(row.method())))
        .addAttributes(attribute("status", AnyValue.newBuilder().setIntValue(row.status())))
        .addAttributes(
            attribute("duration_ms", AnyValue.newBuilder().setDoubleValue(row.durationMillis())));
  }

  private static KeyValue.Builder attribute(String key, AnyValue.Builder value) {
    return KeyValue.newBuilder().setKey(key).setValue(value);
  }

  private static AnyValue.Builder text(String value) {
    return AnyValue.newBuilder().setStringValue(value);
  }
}
