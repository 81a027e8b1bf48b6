package org.siglake.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.fuzz.ReferenceJson.NODES;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.resource.v1.Resource;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.frame.FramePayload;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The rows that the manual promises for an export, made from protobuf's generated classes. A row
 * leaves out a time that is that of its arrival.
 */
public final class ReferenceOtlp {
  /** It leaves all of a span's document in attributes, but for its time and its service. */
  private static final DocMapping SPANS =
      Mapped.mapping(
          """
          {"timestamp_field": "timestamp", "field_mappings": [
            {"name": "timestamp", "type": "datetime", "required": true},
            {"name": "timestamp_ns", "type": "long", "required": true},
            {"name": "service", "type": "text", "required": true}]}
          """);

  private static final List<String> KINDS =
      List.of("unspecified", "internal", "server", "client", "producer", "consumer");
  private static final Pattern SPAN_KEY =
      Pattern.compile(
          "timestamp(_ns)?|(trace|span|parent_span)_id|service|name|kind|status_(code|message)"
              + "|duration_nanos|trace_state|events|links");

  private final List<Map<String, Object>> rows = new ArrayList<>();
  private final DocMapping mapping;
  private int tooDeep;
  private boolean hasTooDeepOrigin;

  /** The deepest that a value has been since this was last reset. */
  private int depth;

  public ReferenceOtlp(Message request) {
    this.mapping = mappingOf(request);
    if (request instanceof ExportLogsServiceRequest logs) {
      logs.getResourceLogsList().forEach(this::addLogs);
    } else {
      ((ExportTraceServiceRequest) request).getResourceSpansList().forEach(this::addSpans);
    }
  }

  static DocMapping mappingOf(Message request) {
    return request instanceof ExportLogsServiceRequest ? BuiltInTables.EVENTS.docMapping() : SPANS;
  }

  /** Checks that the frames hold these rows and no others, and returns how many that are. */
  public int assertStoredIn(List<FramePayload> frames) {
    List<Map<String, Object>> stored = Mapped.of(frames, Mapped.mapper(mapping)).rows();
    assertThat(stored).hasSameSizeAs(rows);
    for (int i = 0; i < rows.size(); i++) {
      Map<String, Object> row = stored.get(i);
      rows.get(i).forEach((column, value) -> checkValue(column, row.get(column), value));
    }
    return rows.size();
  }

  private static void checkValue(String column, Object actual, Object expected) {
    boolean asJson = expected instanceof JsonNode && actual instanceof String;
    assertThat(asJson ? ReferenceJson.stored((String) actual) : actual)
        .as(column)
        .isEqualTo(expected);
  }

  /** The records that are refused alone. */
  int tooDeep() {
    return tooDeep;
  }

  /** Whether a resource or a scope is over the limit, which refuses the request. */
  boolean hasTooDeepOrigin() {
    return hasTooDeepOrigin;
  }

  private void addLogs(ResourceLogs group) {
    Resource resource = group.getResource();
    checkOrigin(resource.getAttributesList());
    for (ScopeLogs scope : group.getScopeLogsList()) {
      checkOrigin(scope.getScope().getAttributesList());
      for (LogRecord log : scope.getLogRecordsList()) {
        add(() -> row(resource, scope.getScope(), log));
      }
    }
  }

  private void addSpans(ResourceSpans group) {
    Resource resource = group.getResource();
    checkOrigin(resource.getAttributesList());
    for (ScopeSpans scope : group.getScopeSpansList()) {
      checkOrigin(scope.getScope().getAttributesList());
      for (Span span : scope.getSpansList()) {
        add(() -> row(resource, scope.getScope(), span));
      }
    }
  }

  private void checkOrigin(List<KeyValue> attributes) {
    depth = 0;
    object(attributes, 0);
    hasTooDeepOrigin |= depth >= IngestServer.MAX_DEPTH;
  }

  private void add(Supplier<Map<String, Object>> record) {
    depth = 0;
    Map<String, Object> row = record.get();
    if (depth < IngestServer.MAX_DEPTH) {
      rows.add(row);
    } else {
      tooDeep++;
    }
  }

  private Map<String, Object> row(Resource resource, InstrumentationScope scope, LogRecord log) {
    ObjectNode attributes =
        origin(
            resource.getAttributesList(),
            scope.getAttributesList(),
            scope.getName(),
            "host.name",
            "service.name");
    attributes.setAll(object(log.getAttributesList(), 0).remove(List.of("sourcetype", "index")));
    put(attributes, "severity_text", log.getSeverityText());
    put(attributes, "event_name", log.getEventName());
    put(attributes, "trace_id", log.getTraceId());
    put(attributes, "span_id", log.getSpanId());
    if (log.getSeverityNumberValue() != 0) {
      attributes.set("severity_number", ReferenceJson.number("" + log.getSeverityNumberValue()));
    }
    putTime(attributes, "time_unix_nano", Math.min(log.getTimeUnixNano(), 0));

    Map<String, Object> row =
        times(log.getTimeUnixNano() > 0 ? log.getTimeUnixNano() : log.getObservedTimeUnixNano());
    Object service = column(resource.getAttributesList(), "service.name", "");
    row.put(
        "source",
        Stream.of(service, scope.getName(), "otel")
            .filter(name -> !name.equals(""))
            .findFirst()
            .orElseThrow());
    row.put("host", column(resource.getAttributesList(), "host.name", "unknown"));
    row.put("sourcetype", column(log.getAttributesList(), "sourcetype", "otel:logs"));
    row.put("index", column(log.getAttributesList(), "index", "main"));
    row.put("raw", text(log.getBody()).orElse(""));
    row.put("attributes", attributes);
    return row;
  }

  private Map<String, Object> row(Resource resource, InstrumentationScope scope, Span span) {
    ObjectNode document =
        origin(
            renamed(resource.getAttributesList()),
            renamed(scope.getAttributesList()),
            scope.getName(),
            "service.name");
    document.setAll(object(renamed(span.getAttributesList()), 0));

    document.put("kind", label(KINDS, span.getKindValue()));
    document.put(
        "status_code", label(List.of("unset", "ok", "error"), span.getStatus().getCodeValue()));
    put(document, "status_message", span.getStatus().getMessage());
    put(document, "name", span.getName());
    put(document, "trace_id", span.getTraceId());
    put(document, "span_id", span.getSpanId());
    put(document, "parent_span_id", span.getParentSpanId());
    put(document, "trace_state", span.getTraceState());
    long start = span.getStartTimeUnixNano();
    long end = span.getEndTimeUnixNano();
    putTime(document, "start_time_unix_nano", Math.min(start, 0));
    if (start > 0 && end >= start) {
      document.set("duration_nanos", ReferenceJson.number("" + (end - start)));
    } else {
      putTime(document, "end_time_unix_nano", end);
    }
    for (Span.Event event : span.getEventsList()) {
      ObjectNode item = addItem(document, "events", event.getAttributesList());
      putTime(item, "time_unix_nano", event.getTimeUnixNano());
      put(item, "name", event.getName());
    }
    for (Span.Link link : span.getLinksList()) {
      ObjectNode item = addItem(document, "links", link.getAttributesList());
      put(item, "trace_id", link.getTraceId());
      put(item, "span_id", link.getSpanId());
      put(item, "trace_state", link.getTraceState());
    }
    Map<String, Object> row = times(start);
    row.put("service", column(resource.getAttributesList(), "service.name", "unknown_service"));
    row.put("attributes", document);
    return row;
  }

  private ObjectNode origin(
      List<KeyValue> resource, List<KeyValue> scope, String scopeName, String... columns) {
    ObjectNode attributes = object(resource, 0).remove(List.of(columns));
    attributes.setAll(object(scope, 0));
    put(attributes, "scope.name", scopeName);
    return attributes;
  }

  private ObjectNode addItem(ObjectNode document, String list, List<KeyValue> attributes) {
    ObjectNode item = document.withArrayProperty(list).addObject();
    if (!attributes.isEmpty()) {
      item.set("attributes", object(attributes, 0));
    }
    return item;
  }

  private static List<KeyValue> renamed(List<KeyValue> attributes) {
    return attributes.stream()
        .map(
            one ->
                SPAN_KEY.matcher(one.getKey()).matches()
                    ? one.toBuilder().setKey("attributes." + one.getKey()).build()
                    : one)
        .toList();
  }

  private Object column(List<KeyValue> attributes, String key, String fallback) {
    return attributes.stream()
        .filter(attribute -> attribute.getKey().equals(key))
        .flatMap(attribute -> text(attribute.getValue()).stream())
        .reduce(fallback, (earlier, later) -> later);
  }

  /** A string's text, or the tree of any other value. */
  private Optional<Object> text(AnyValue value) {
    return Optional.of(json(value, 0))
        .filter(json -> !json.isNull())
        .map(json -> value.hasStringValue() ? value.getStringValue() : json);
  }

  private ObjectNode object(List<KeyValue> members, int level) {
    depth = Math.max(depth, level);
    ObjectNode object = NODES.objectNode();
    members.forEach(member -> object.set(member.getKey(), json(member.getValue(), level)));
    return object;
  }

  private JsonNode array(List<AnyValue> items, int level) {
    depth = Math.max(depth, level);
    return NODES.arrayNode().addAll(items.stream().map(item -> json(item, level)).toList());
  }

  private JsonNode json(AnyValue value, int level) {
    return switch (value.getValueCase()) {
      case STRING_VALUE -> NODES.stringNode(value.getStringValue());
      case BOOL_VALUE -> NODES.booleanNode(value.getBoolValue());
      case INT_VALUE -> ReferenceJson.number("" + value.getIntValue());
      case DOUBLE_VALUE ->
          Double.isFinite(value.getDoubleValue())
              ? ReferenceJson.number(NumberOutput.toString(value.getDoubleValue(), true))
              : NODES.stringNode("" + value.getDoubleValue());
      case BYTES_VALUE ->
          NODES.stringNode(Base64.getEncoder().encodeToString(value.getBytesValue().toByteArray()));
      case ARRAY_VALUE -> array(value.getArrayValue().getValuesList(), level + 1);
      case KVLIST_VALUE -> object(value.getKvlistValue().getValuesList(), level + 1);
      default -> NODES.nullNode();
    };
  }

  private static Map<String, Object> times(long nanos) {
    return new HashMap<>(
        nanos > 0 ? Map.of("timestamp", nanos / 1000, "timestamp_ns", nanos) : Map.of());
  }

  private static String label(List<String> labels, int number) {
    return number >= 0 && number < labels.size() ? labels.get(number) : "" + number;
  }

  private static void putTime(ObjectNode object, String key, long nanos) {
    if (nanos != 0) {
      object.set(key, ReferenceJson.number(Long.toUnsignedString(nanos)));
    }
  }

  private static void put(ObjectNode object, String key, ByteString id) {
    put(object, key, HexFormat.of().formatHex(id.toByteArray()));
  }

  private static void put(ObjectNode object, String key, String text) {
    if (!text.isEmpty()) {
      object.put(key, text);
    }
  }
}
