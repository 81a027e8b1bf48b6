package org.siglake.mapping.sender;

import static org.siglake.mapping.sender.SenderKey.Form.ANY;
import static org.siglake.mapping.sender.SenderKey.Form.CONTAINER_NAME;
import static org.siglake.mapping.sender.SenderKey.Form.IMPLIES_INFO;
import static org.siglake.mapping.sender.SenderKey.Form.JOURNAL_TEXT;
import static org.siglake.mapping.sender.SenderKey.Form.MOMENT;
import static org.siglake.mapping.sender.SenderKey.Form.OTLP_LEVEL;
import static org.siglake.mapping.sender.SenderKey.Form.SCALAR;
import static org.siglake.mapping.sender.SenderKey.Form.STRING;
import static org.siglake.mapping.sender.SenderKey.Form.SYSLOG_LEVEL;
import static org.siglake.mapping.sender.SenderKey.Form.TEMPLATE;
import static org.siglake.mapping.sender.SenderKey.alias;
import static org.siglake.mapping.sender.SenderKey.copy;

import java.util.List;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.sender.SenderKey.Form;

/**
 * Where the common senders put each part of an event. Of a list, the first key that a document has
 * wins. Ingest, {@code import} and {@link LevelDetector} all read this table.
 */
public final class SenderKeys {
  /** The name under which a row has its trace id, whichever key held it. */
  public static final String TRACE_ID_NAME = "trace_id";

  public static final List<SenderKey> TIME =
      List.of(
          alias(DocMapping.SHIPPER_TIME, ANY), // ECS and most shippers
          alias(DocMapping.TIMESTAMP, ANY), // structlog, winston, Vector
          alias("timereported", SCALAR), // rsyslog
          copy("@t", MOMENT), // Serilog, compact
          copy("__REALTIME_TIMESTAMP", MOMENT), // journald
          copy("ISODATE", MOMENT), // syslog-ng
          copy("time", MOMENT), // pino, bunyan, slog, logrus, Docker
          copy("ts", MOMENT), // zap
          copy("Timestamp", MOMENT), // Serilog
          copy("t", MOMENT),
          copy("t.$date", MOMENT), // MongoDB
          copy("datetime", MOMENT), // Monolog
          copy("date", MOMENT), // Fluent Bit
          copy("asctime", MOMENT), // Python's logging
          copy("Time", MOMENT),
          copy("eventTime", MOMENT), // CloudTrail
          copy("EventTime", MOMENT), // CloudTrail's lookup-events
          copy("timeMillis", MOMENT), // Log4j
          copy("time_iso8601", MOMENT), // nginx
          copy("time_local", MOMENT)); // nginx

  public static final List<SenderKey> TEXT =
      List.of(
          alias("message", ANY), // ECS and most shippers
          // Before "log", where Fluent Bit keeps the line from which it has read this key.
          alias("msg", STRING), // pino, bunyan, zap, slog, logrus
          alias("log", SCALAR), // Docker, Fluent Bit
          alias("body.text", ANY), // the OpenTelemetry Collector
          alias("raw", ANY),
          alias(JournaldText.KEY, JOURNAL_TEXT), // journald, syslog-ng
          alias("@m", STRING), // Serilog, compact
          copy("Message", STRING), // .NET
          copy("short_message", STRING), // Docker's gelf driver
          copy("RenderedMessage", STRING), // Serilog
          copy("@mt", TEMPLATE), // Serilog, compact
          copy("MessageTemplate", TEMPLATE), // Serilog
          copy("event", STRING)); // structlog

  public static final List<SenderKey> HOST =
      List.of(
          alias("host.name", SCALAR), // ECS
          alias("host", SCALAR),
          alias("host.hostname", SCALAR), // ECS
          alias("resource.attributes.host.name", SCALAR), // the OpenTelemetry Collector
          alias("fromhost", SCALAR), // rsyslog
          // Before "hostname", which in a pod is the pod's name.
          copy("kubernetes.host", STRING), // Fluent Bit, Fluentd
          copy("kubernetes.pod_node_name", STRING), // Vector
          copy("_HOSTNAME", STRING), // journald
          copy("HOST", STRING), // syslog-ng
          copy("hostname", STRING), // pino, bunyan
          copy("HOSTNAME", STRING), // journald, through Fluent Bit's Strip_Underscores
          copy("MachineName", STRING), // Serilog, compact
          copy("Properties.MachineName", STRING), // Serilog
          copy("fields.MachineName", STRING), // Serilog's Elasticsearch sink
          copy("fields.hostname", STRING), // winston-elasticsearch
          copy("fields.host", STRING),
          copy("attrs.host", STRING)); // Docker's files, with the option "labels"

  public static final List<SenderKey> SERVICE =
      List.of(
          alias("service.name", SCALAR), // ECS
          // Before "source", where Docker's fluentd driver names the stream.
          copy("container_name", CONTAINER_NAME).beside("container_id", "log"),
          alias("source", SCALAR),
          alias("resource.attributes.service.name", SCALAR), // the OpenTelemetry Collector
          copy("service", STRING), // by custom, with zap, slog, logrus and structlog
          copy("service_name", STRING),
          copy("serviceName", STRING),
          copy("app", STRING),
          copy("application", STRING),
          copy("app_name", STRING),
          copy("appname", STRING), // syslog, through Vector
          copy("Application", STRING), // Serilog, compact
          copy("Properties.Application", STRING), // Serilog
          copy("fields.Application", STRING), // Serilog's Elasticsearch sink
          copy("fields.service", STRING), // winston-elasticsearch
          copy("kubernetes.container_name", STRING), // Fluent Bit, Fluentd, Vector
          copy("kubernetes.container.name", STRING), // Filebeat
          copy("container.name", STRING), // ECS
          copy("container_name", CONTAINER_NAME), // Docker, through Vector
          copy("attrs.tag", STRING), // Docker's files, with the option "tag"
          copy("CONTAINER_NAME", STRING), // Docker's journald driver
          copy("SYSLOG_IDENTIFIER", STRING), // journald
          copy("_SYSTEMD_UNIT", STRING), // journald
          copy("_COMM", STRING), // journald
          copy("PROGRAM", STRING), // syslog-ng
          copy("name", STRING).beside("pid", "hostname"), // pino, bunyan
          // The last resort, as the scope's name is for OTLP.
          copy("logger", STRING)); // zap, structlog

  /** A name comes before a number under an earlier key, as each library counts in its own way. */
  static final List<SenderKey> LEVEL =
      List.of(
          copy("detected_level", Form.LEVEL), // Loki
          copy("level", Form.LEVEL), // pino, bunyan, zap, slog, logrus, structlog
          copy("Level", Form.LEVEL), // Serilog
          copy("LEVEL", Form.LEVEL),
          copy("log.level", Form.LEVEL), // ECS
          copy("severity", SYSLOG_LEVEL), // winston-elasticsearch
          copy("Severity", SYSLOG_LEVEL),
          copy("SEVERITY", SYSLOG_LEVEL),
          copy("lvl", Form.LEVEL),
          copy("Lvl", Form.LEVEL),
          copy("LVL", Form.LEVEL),
          copy("severity_text", Form.LEVEL), // OTLP
          copy("Severity_Text", Form.LEVEL),
          copy("Severity_text", Form.LEVEL),
          copy("SEVERITY_TEXT", Form.LEVEL),
          copy("SeverityText", Form.LEVEL),
          copy("@l", Form.LEVEL), // Serilog, compact
          copy("levelname", Form.LEVEL), // Python's logging
          copy("level_name", Form.LEVEL), // Monolog
          copy("log_level", Form.LEVEL),
          copy("LogLevel", Form.LEVEL), // .NET
          copy("log_processed.level", Form.LEVEL), // Fluent Bit's usual Merge_Log_Key
          copy("severity_number", OTLP_LEVEL), // OTLP
          copy("PRIORITY", Form.PRIORITY), // journald, syslog-ng
          copy("priority", Form.PRIORITY).beside("facility"), // rsyslog
          copy("log.syslog.severity.code", Form.PRIORITY), // ECS
          copy("@t", IMPLIES_INFO), // Serilog, compact
          copy("@mt", IMPLIES_INFO));

  public static final List<SenderKey> TRACE_ID =
      List.of(
          copy(TRACE_ID_NAME, STRING), // OTLP, and OpenTelemetry's hooks for pino and bunyan
          copy("trace.id", STRING), // ECS
          copy("traceId", STRING),
          copy("traceID", STRING),
          copy("traceid", STRING),
          copy("TraceId", STRING), // Serilog
          copy("@tr", STRING), // Serilog, compact
          copy("Properties.TraceId", STRING), // Serilog
          copy("TRACE_ID", STRING), // journald, whose names are in capitals
          copy("otelTraceID", STRING), // OpenTelemetry's hook for Python's logging
          copy("dd.trace_id", STRING), // Datadog's hooks
          copy("fields.trace_id", STRING), // winston-elasticsearch
          copy("log_processed.trace_id", STRING)); // Fluent Bit's usual Merge_Log_Key

  private SenderKeys() {}
}
