package org.siglake.jaeger;

import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.siglake.mapping.EventTime;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Traces as the routes under {@code /api} give them, with times in microseconds. */
final class JaegerJson {
  private JaegerJson() {}

  static ObjectNode envelope(Collection<?> data) {
    ObjectNode answer = JsonMapper.shared().createObjectNode().putPOJO("data", data);
    return answer.put("total", data.size()).put("limit", 0).put("offset", 0).putNull("errors");
  }

  static ObjectNode trace(List<Span> spans) {
    ObjectNode trace =
        JsonMapper.shared().createObjectNode().put("traceID", spans.get(0).traceId());
    ArrayNode list = trace.putArray("spans");
    ObjectNode processes = trace.putObject("processes");
    Map<ObjectNode, String> ids = new HashMap<>();
    for (Span span : spans) {
      ObjectNode process = trace.objectNode().put("serviceName", span.service());
      addTags(span.attributes(true).entrySet(), process.putArray("tags"));
      String id = ids.computeIfAbsent(process, absent -> "p" + (processes.size() + 1));
      processes.set(id, process);
      write(span, list.addObject().put("processID", id));
    }
    return trace;
  }

  /** That of a string, or else the JSON. */
  static String text(JsonNode value) {
    return value.isString() ? value.asString() : value.toString();
  }

  private static void write(Span span, ObjectNode json) {
    json.put("traceID", span.traceId())
        .put("spanID", span.spanId())
        .put("operationName", span.name())
        .put("startTime", EventTime.toMicros(span.startNanos()))
        .put("duration", EventTime.toMicros(span.durationNanos()));
    ArrayNode references = json.putArray("references");
    if (!span.parentId().isEmpty()) {
      references
          .addObject()
          .put("refType", "CHILD_OF")
          .put("traceID", span.traceId())
          .put("spanID", span.parentId());
    }
    for (JsonNode link : span.attributes().path("links")) {
      references
          .addObject()
          .put("refType", "FOLLOWS_FROM")
          .put("traceID", link.path("trace_id").asString(""))
          .put("spanID", link.path("span_id").asString(""));
    }
    addTags(tagsOf(span).properties(), json.putArray("tags"));
    ArrayNode logs = json.putArray("logs");
    for (JsonNode event : span.attributes().path("events")) {
      ObjectNode log =
          logs.addObject()
              .put(
                  "timestamp",
                  EventTime.toMicros(event.path("time_unix_nano").asLong(span.startNanos())));
      ObjectNode fields = json.objectNode().put("event", event.path("name").asString(""));
      event.path("attributes").forEachEntry(fields::set);
      addTags(fields.properties(), log.putArray("fields"));
    }
  }

  private static ObjectNode tagsOf(Span span) {
    ObjectNode tags = JsonMapper.shared().createObjectNode().setAll(span.attributes(false));
    if (span.hasFailed()) {
      tags.put("error", true);
    }
    Map<String, String> own = new LinkedHashMap<>();
    own.put("span.kind", span.hasKind() ? span.kind() : "");
    own.put(
        "otel.status_code",
        span.status().equals("unset") ? "" : span.status().toUpperCase(Locale.ROOT));
    Span.PARTS_AS_TAGS.forEach((tag, part) -> own.put(tag, span.text(part)));
    Maps.filterValues(own, value -> !value.isEmpty()).forEach(tags::put);
    return tags;
  }

  private static void addTags(Set<Map.Entry<String, JsonNode>> values, ArrayNode tags) {
    for (Map.Entry<String, JsonNode> entry : values) {
      JsonNode value = entry.getValue();
      ObjectNode tag = tags.addObject().put("key", entry.getKey());
      if (value.isBoolean() || value.isNumber()) {
        tag.put("type", value.isBoolean() ? "bool" : value.isIntegralNumber() ? "int64" : "float64")
            .set("value", value);
      } else {
        tag.put("type", "string").put("value", text(value));
      }
    }
  }
}
