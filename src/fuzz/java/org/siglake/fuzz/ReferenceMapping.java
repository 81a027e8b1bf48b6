package org.siglake.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.MappingMode;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.mapping.mapper.RowMapper;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Maps documents the plain way, on a tree, and holds the rows of {@link RowMapper} to the result.
 */
final class ReferenceMapping {
  private static final DocMapping TYPED =
      Mapped.mapping(
          """
          {"timestamp_field": "timestamp", "field_mappings": [
            {"name": "timestamp", "type": "datetime", "required": true},
            {"name": "message", "type": "text"},
            {"name": "pod", "type": "text", "path": "k8s.pod.name"},
            {"name": "n", "type": "long"},
            {"name": "x", "type": "double"},
            {"name": "ok", "type": "bool"},
            {"name": "at", "type": "datetime"},
            {"name": "blob", "type": "bytes"},
            {"name": "extra", "type": "json"}]}
          """);
  private static final DocMapping DEMANDING =
      Mapped.mapping(
          """
          {"mode": "lenient", "timestamp_field": "timestamp", "field_mappings": [
            {"name": "timestamp", "type": "datetime", "required": true},
            {"name": "x", "type": "double"},
            {"name": "n", "type": "long", "required": true}]}
          """);

  private final RowMapper typed = Mapped.mapper(TYPED);
  private final RowMapper demanding = Mapped.mapper(DEMANDING);
  private final RowMapper events = Mapped.mapper(BuiltInTables.EVENTS.docMapping());

  /** The frames must hold these documents, which arrived no earlier than the start. */
  void check(List<JsonNode> documents, List<FramePayload> frames, Instant start) {
    long startMicros = ChronoUnit.MICROS.between(Instant.EPOCH, start);
    checkRows(TYPED, documents, Mapped.of(frames, typed).rows(), startMicros);

    Map<Boolean, List<JsonNode>> byFit =
        documents.stream()
            .collect(
                Collectors.partitioningBy(
                    sent ->
                        sent.hasNonNull("n")
                            && ReferenceValues.of(sent.get("n"), FieldType.LONG).isPresent()));
    Mapped strictly = Mapped.of(frames, demanding);
    checkRows(DEMANDING, byFit.get(true), strictly.rows(), startMicros);
    assertThat(strictly.rejectedDocuments().stream().map(ReferenceJson::stored).toList())
        .isEqualTo(byFit.get(false));

    checkEvents(documents, Mapped.of(frames, events).rows());
  }

  private static void checkRows(
      DocMapping mapping, List<JsonNode> documents, List<Map<String, Object>> rows, long start) {
    assertThat(rows).hasSameSizeAs(documents);
    for (int i = 0; i < rows.size(); i++) {
      ObjectNode rest = (ObjectNode) documents.get(i).deepCopy();
      Map<String, Object> row = rows.get(i);
      for (FieldMapping field : mapping.fieldMappings()) {
        if (field.name().equals(mapping.timestampField())) {
          checkTime(rest, (Long) row.get(field.name()), start);
        } else {
          checkColumn(field, rest, row.get(field.name()));
        }
      }
      if (mapping.mode() == MappingMode.LENIENT) {
        // Only what was tried and did not convert is kept.
        rest.retain("x", "timestamp", "@timestamp");
        if (ReferenceValues.of(documents.get(i).path("timestamp"), FieldType.DATETIME)
            .isPresent()) {
          rest.remove("@timestamp");
        }
      }
      assertThat(row.get(DocMapping.ATTRIBUTES)).isEqualTo(rest);
    }
  }

  private static void checkTime(ObjectNode rest, long actual, long arrival) {
    Optional<Object> time =
        take(rest, "timestamp", FieldType.DATETIME)
            .or(() -> take(rest, "@timestamp", FieldType.DATETIME));
    if (time.isPresent()) {
      assertThat(actual).as("timestamp").isEqualTo(time.get());
    } else {
      assertThat(actual)
          .as("time of arrival")
          .isBetween(arrival - 60_000_000, arrival + 60_000_000);
    }
  }

  private static void checkColumn(FieldMapping field, ObjectNode rest, Object actual) {
    String path = Objects.requireNonNullElse(field.path(), field.name());
    Object expected = take(rest, path, field.type()).orElse(null);
    assertThat(
            expected instanceof JsonNode && actual instanceof String json
                ? ReferenceJson.stored(json)
                : actual)
        .as(field.name())
        .isEqualTo(expected);
  }

  /** The shape of events takes every document, and its columns are never null. */
  private static void checkEvents(List<JsonNode> documents, List<Map<String, Object>> rows) {
    assertThat(rows).hasSameSizeAs(documents);
    for (int i = 0; i < rows.size(); i++) {
      Map<String, Object> row = rows.get(i);
      assertThat(row.values()).doesNotContainNull();
      assertThat(Math.floorDiv((Long) row.get("timestamp_ns"), 1000))
          .isEqualTo(row.get("timestamp"));
      if (documents.get(i).path("message").isString()) {
        assertThat(row.get("raw")).isEqualTo(documents.get(i).get("message").stringValue());
      }
    }
  }

  /** Converts the value at a path. Unless that fails it is removed, with the objects it empties. */
  private static Optional<Object> take(ObjectNode object, String path, FieldType type) {
    JsonNode value = object.get(path);
    if (value != null) {
      Optional<Object> converted =
          value.isNull() ? Optional.empty() : ReferenceValues.of(value, type);
      if (value.isNull() || converted.isPresent()) {
        object.remove(path);
      }
      return converted;
    }
    for (String key : List.copyOf(object.propertyNames())) {
      if (leadsTo(object, key, path)) {
        ObjectNode inner = (ObjectNode) object.get(key);
        Optional<Object> converted = take(inner, path.substring(key.length() + 1), type);
        if (inner.isEmpty()) {
          object.remove(key);
        }
        return converted;
      }
    }
    return Optional.empty();
  }

  private static boolean leadsTo(JsonNode object, String key, String path) {
    if (!path.startsWith(key + ".") || !object.get(key).isObject()) {
      return false;
    }
    JsonNode inner = object.get(key);
    String rest = path.substring(key.length() + 1);
    return inner.has(rest)
        || inner.propertyNames().stream().anyMatch(next -> leadsTo(inner, next, rest));
  }
}
