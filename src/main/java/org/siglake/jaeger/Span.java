package org.siglake.jaeger;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * A row of a table of spans.
 *
 * @param attributes those of the span and of its resource together, with its events and links
 */
record Span(
    String traceId,
    String spanId,
    String parentId,
    String service,
    String name,
    String kind,
    String status,
    long startNanos,
    long durationNanos,
    JsonNode attributes) {
  /** The parts of a span that are stored among its attributes, by the tags that show them. */
  static final Map<String, String> PARTS_AS_TAGS =
      ImmutableMap.of(
          "otel.status_description",
          "status_message",
          "otel.scope.name",
          "scope.name",
          "w3c.tracestate",
          "trace_state");

  /** What is stored among the attributes, and is none. */
  private static final Set<String> PARTS =
      Set.of("events", "links", "status_message", "trace_state", "scope.name");

  /** The conventions of OpenTelemetry give these only to a resource. */
  private static final Pattern OF_RESOURCE =
      Pattern.compile("(service|host|os|process|container|k8s|cloud|deployment|telemetry)\\..*");

  /**
   * The prefix under which an attribute is stored if it has the name of one of a span's own parts.
   */
  static final String RENAMED = "attributes.";

  boolean hasFailed() {
    return status.equals("error");
  }

  boolean hasKind() {
    return !kind.isEmpty() && !kind.equals("unspecified");
  }

  String text(String part) {
    return attributes.path(part).asString("");
  }

  /** The attributes that seem to be the resource's, or else the others. */
  Map<String, JsonNode> attributes(boolean ofResource) {
    Map<String, JsonNode> chosen = new TreeMap<>();
    for (Map.Entry<String, JsonNode> attribute : attributes.properties()) {
      String key = attribute.getKey();
      if (!PARTS.contains(key)
          && !attribute.getValue().isNull()
          && OF_RESOURCE.matcher(key).matches() == ofResource) {
        chosen.put(
            key.startsWith(RENAMED) ? key.substring(RENAMED.length()) : key, attribute.getValue());
      }
    }
    return chosen;
  }
}
