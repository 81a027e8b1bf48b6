package org.siglake.client.container;

import com.google.common.base.CaseFormat;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineSource;
import org.siglake.errors.JsonFaults;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The log records of the resources in the Collector's files, with the keys that OTLP gives a row.
 */
final class OtlpRecords implements LineSource {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Pattern RESOURCE =
      Pattern.compile("\\{(\"(resource|schemaUrl)\":.*,)?\"scopeLogs\":\\[");
  private static final Set<String> RESERVED = Set.of("message", "timestamp", "@timestamp");
  private static final List<String> MEMBERS =
      List.of("severityText", "severityNumber", "traceId", "spanId", "eventName");

  private final LineSource resources;
  private final Queue<Line> records = new ArrayDeque<>();

  OtlpRecords(LineSource resources) {
    this.resources = resources;
  }

  static boolean recognises(List<Line> sample) {
    return sample.stream().anyMatch(line -> RESOURCE.matcher(line.text()).lookingAt());
  }

  @Override
  public @Nullable Line next() throws IOException {
    for (Line line; records.isEmpty() && (line = resources.next()) != null; ) {
      if (line.fault() != null) {
        return line;
      }
      try {
        add(line.number(), JsonMapper.shared().readTree(line.text()));
      } catch (JacksonException e) {
        records.add(Line.refused(line.number(), "Not OTLP: %s.".formatted(JsonFaults.reason(e))));
      }
    }
    return records.poll();
  }

  private void add(long line, JsonNode resource) {
    for (JsonNode scope : resource.path("scopeLogs")) {
      for (JsonNode record : scope.path("logRecords")) {
        ObjectNode row = NODES.objectNode().put("sourcetype", "otel:logs");
        Stream.of(resource.path("resource"), scope.path("scope"), record)
            .forEach(owner -> row.setAll(object(owner.path("attributes"))));
        RESERVED.stream()
            .filter(row::has)
            .forEach(key -> row.set("attributes." + key, row.remove(key)));
        put(row, "scope.name", scope.at("/scope/name"));
        MEMBERS.forEach(
            key ->
                put(
                    row,
                    CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, key),
                    record.path(key)));
        put(row, "timestamp", record.path("observedTimeUnixNano"));
        put(row, "timestamp", record.path("timeUnixNano"));
        JsonNode body = value(record.path("body"));
        row.put("message", body.isContainer() ? body.toString() : body.asString(""));
        records.add(Line.of(line, row.toString(), Line.Envelope.NONE));
      }
    }
  }

  /** Protobuf writes what is not set as empty or as 0. */
  private static void put(ObjectNode row, String key, JsonNode value) {
    if (!value.asString("").matches("0?")) {
      row.set(key, value);
    }
  }

  private static ObjectNode object(JsonNode pairs) {
    ObjectNode object = NODES.objectNode();
    pairs.forEach(pair -> object.set(pair.path("key").asString(""), value(pair.path("value"))));
    return object;
  }

  private static JsonNode value(JsonNode any) {
    JsonNode only = any.valueStream().findFirst().orElse(NODES.nullNode());
    if (any.has("arrayValue")) {
      return NODES
          .arrayNode()
          .addAll(only.path("values").valueStream().map(OtlpRecords::value).toList());
    }
    return any.has("kvlistValue")
        ? object(only.path("values"))
        : any.has("intValue") ? NODES.numberNode(only.asLong()) : only;
  }
}
