package org.siglake.jaeger;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Traces as the routes under {@code /api/v3} give them: OTLP's JSON, and summaries. */
final class OtlpJson {
  private static final List<String> KINDS =
      List.of("unspecified", "internal", "server", "client", "producer", "consumer");
  private static final List<String> STATUS_CODES = List.of("unset", "ok", "error");

  private OtlpJson() {}

  static ObjectNode traces(List<List<Span>> traces) {
    ObjectNode answer = JsonMapper.shared().createObjectNode();
    ArrayNode resources = answer.putObject("result").putArray("resourceSpans");
    Map<List<Object>, ArrayNode> groups = new HashMap<>();
    for (Span span : Iterables.concat(traces)) {
      ArrayNode spans =
          groups.computeIfAbsent(
              List.of(
                  span.traceId(), span.service(), span.attributes(true), span.text("scope.name")),
              absent -> startGroup(span, resources.addObject()));
      write(span, spans.addObject());
    }
    return answer;
  }

  static ObjectNode summary(List<Span> spans) {
    Set<String> ids = spans.stream().map(Span::spanId).collect(Collectors.toSet());
    Span root =
        spans.stream()
            .min(
                comparing((Span span) -> !span.parentId().isEmpty())
                    .thenComparing(span -> ids.contains(span.parentId()))
                    .thenComparingLong(Span::startNanos))
            .orElseThrow();
    ObjectNode summary =
        JsonMapper.shared()
            .createObjectNode()
            .put("traceId", root.traceId())
            .put("rootServiceName", root.service())
            .put("rootOperationName", root.name())
            .put(
                "minStartTimeUnixNano",
                Long.toString(spans.stream().mapToLong(Span::startNanos).min().orElseThrow()))
            .put(
                "maxEndTimeUnixNano",
                Long.toString(
                    spans.stream()
                        .mapToLong(span -> span.startNanos() + span.durationNanos())
                        .max()
                        .orElseThrow()));
    ArrayNode services = count(spans, summary).putArray("services");
    spans.stream()
        .collect(groupingBy(Span::service, TreeMap::new, Collectors.toList()))
        .forEach((name, own) -> count(own, services.addObject().put("name", name)));
    return summary;
  }

  private static ObjectNode count(List<Span> spans, ObjectNode json) {
    return json.put("spanCount", spans.size())
        .put("errorSpanCount", spans.stream().filter(Span::hasFailed).count());
  }

  private static ArrayNode startGroup(Span span, ObjectNode group) {
    ObjectNode resource =
        group.objectNode().put("service.name", span.service()).setAll(span.attributes(true));
    addAttributes(resource.properties(), group.putObject("resource").putArray("attributes"));
    ObjectNode scope = group.putArray("scopeSpans").addObject();
    scope.putObject("scope").put("name", span.text("scope.name"));
    return scope.putArray("spans");
  }

  private static void write(Span span, ObjectNode json) {
    json.put("traceId", span.traceId())
        .put("spanId", span.spanId())
        .put("parentSpanId", span.parentId())
        .put("traceState", span.text("trace_state"))
        .put("name", span.name())
        .put("kind", Math.max(0, KINDS.indexOf(span.kind())))
        .put("startTimeUnixNano", Long.toString(span.startNanos()))
        .put("endTimeUnixNano", Long.toString(span.startNanos() + span.durationNanos()));
    json.putObject("status")
        .put("code", Math.max(0, STATUS_CODES.indexOf(span.status())))
        .put("message", span.text("status_message"));
    addAttributes(span.attributes(false).entrySet(), json.putArray("attributes"));
    for (JsonNode event : span.attributes().path("events")) {
      ObjectNode item = json.withArrayProperty("events").addObject();
      item.put("timeUnixNano", event.path("time_unix_nano").asString("0"))
          .put("name", event.path("name").asString(""));
      addAttributes(event.path("attributes").properties(), item.putArray("attributes"));
    }
    for (JsonNode link : span.attributes().path("links")) {
      ObjectNode item = json.withArrayProperty("links").addObject();
      item.put("traceId", link.path("trace_id").asString(""))
          .put("spanId", link.path("span_id").asString(""));
      addAttributes(link.path("attributes").properties(), item.putArray("attributes"));
    }
  }

  private static void addAttributes(Set<Map.Entry<String, JsonNode>> attributes, ArrayNode list) {
    attributes.forEach(
        attribute ->
            write(
                attribute.getValue(),
                list.addObject().put("key", attribute.getKey()).putObject("value")));
  }

  private static void write(JsonNode value, ObjectNode any) {
    if (value.isObject()) {
      addAttributes(value.properties(), any.putObject("kvlistValue").putArray("values"));
    } else if (value.isArray()) {
      ArrayNode values = any.putObject("arrayValue").putArray("values");
      value.forEach(element -> write(element, values.addObject()));
    } else if (value.isIntegralNumber()) {
      any.put("intValue", value.asString());
    } else if (!value.isNull()) {
      any.set(
          value.isBoolean() ? "boolValue" : value.isNumber() ? "doubleValue" : "stringValue",
          value);
    }
  }
}
