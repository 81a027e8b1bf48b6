package org.siglake.loki.read;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.JsonFields;
import org.siglake.logql.pipeline.Logfmt;
import org.siglake.logql.text.LabelNames;
import org.siglake.logql.text.Quantity;

/** The metadata of some lines, and the labels that a parser would find in them. Not thread-safe. */
final class DetectedFields {
  private static final Logfmt LOGFMT = new Logfmt(Map.of(), false, false);

  /** The first that all of a field's values have is its type. */
  private static final Map<String, Predicate<String>> TYPES =
      ImmutableMap.of(
          "int", text -> Longs.tryParse(text) != null,
          "float", text -> Quantity.NUMBER.read(text).isPresent(),
          "boolean", text -> text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"),
          "duration", text -> Quantity.DURATION.read(text).isPresent(),
          "bytes", text -> Quantity.BYTES.read(text).isPresent());

  private final SortedMap<String, Field> fields = new TreeMap<>();

  private static final class Field {
    final SortedSet<String> values = new TreeSet<>();
    final SortedSet<String> parsers = new TreeSet<>();
    List<String> jsonPath = List.of();
  }

  DetectedFields(List<Entry> entries) {
    entries.forEach(this::add);
  }

  Set<String> valuesOf(String name) {
    return fields.getOrDefault(name, new Field()).values;
  }

  List<Map<String, @Nullable Object>> toAnswer() {
    return fields.entrySet().stream()
        .map(field -> describe(field.getKey(), field.getValue()))
        .toList();
  }

  private void add(Entry entry) {
    entry.labels(Entry.Category.METADATA).forEach(this::add);
    Entry parsed = new Entry(entry.nanos(), entry.line());
    entry.labels(Entry.Category.STREAM).forEach((name, value) -> parsed.store(name, value, true));
    entry
        .labels(Entry.Category.METADATA)
        .forEach((name, value) -> parsed.store(name, value, false));
    Optional<String> fault =
        JsonFields.visit(
            entry.line(),
            (label, value, path) -> {
              Field field = add(parsed.unclaimed(label), value);
              field.parsers.add("json");
              field.jsonPath = List.copyOf(path);
            });
    if (fault.isPresent()) {
      LOGFMT.parse(parsed);
      parsed
          .labels(Entry.Category.PARSED)
          .forEach((name, value) -> add(name, value).parsers.add("logfmt"));
    }
    Maps.filterKeys(entry.labels(Entry.Category.PARSED), name -> !LabelNames.isError(name))
        .forEach(this::add);
  }

  private Field add(String name, String value) {
    Field field = fields.computeIfAbsent(name, absent -> new Field());
    if (!value.isEmpty()) {
      field.values.add(value);
    }
    return field;
  }

  private static Map<String, @Nullable Object> describe(String name, Field field) {
    Map<String, @Nullable Object> answer = new LinkedHashMap<>();
    answer.put("label", name);
    answer.put(
        "type",
        TYPES.entrySet().stream()
            .filter(
                type -> !field.values.isEmpty() && field.values.stream().allMatch(type.getValue()))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse("string"));
    answer.put("cardinality", field.values.size());
    answer.put("parsers", field.parsers.isEmpty() ? null : field.parsers);
    if (!field.jsonPath.isEmpty()) {
      answer.put("jsonPath", field.jsonPath);
    }
    return answer;
  }
}
