package org.siglake.logql.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.siglake.logql.text.LabelNames;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** The parser {@code json}: a label for each value that is not null or in an array. */
public record JsonFields() implements Parser {
  static final String ERROR = "JSONParserErr";

  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS).build();

  /** Takes each label with the keys that lead to its value. */
  public interface Visitor {
    void visit(String label, String value, List<String> path);
  }

  @Override
  public void parse(Entry entry) {
    visit(entry.line(), (label, value, path) -> entry.extract(label, value))
        .ifPresent(fault -> entry.fail(ERROR, fault));
  }

  /** Reads a line as far as it is a JSON object, and tells why it is none. */
  public static Optional<String> visit(String line, Visitor visitor) {
    return readObject(line, json -> visit(json, "", new ArrayList<>(), visitor));
  }

  static Optional<String> readObject(String line, Consumer<JsonParser> members) {
    if (!line.stripLeading().startsWith("{")) {
      return Optional.of("The line is not a JSON object.");
    }
    try (JsonParser json = open(line)) {
      json.nextToken();
      members.accept(json);
      return Optional.empty();
    } catch (JacksonException e) {
      return Optional.of("The line is not valid JSON.");
    }
  }

  static JsonParser open(String line) {
    return JSON.createParser(ObjectReadContext.empty(), line.toCharArray());
  }

  private static void visit(JsonParser json, String prefix, List<String> path, Visitor visitor) {
    for (String key; (key = json.nextName()) != null; path.remove(path.size() - 1)) {
      path.add(key);
      String name =
          key.isBlank()
              ? prefix
              : LabelNames.of(prefix.isEmpty() ? key : prefix + "_" + key.strip());
      JsonToken value = json.nextToken();
      if (value == JsonToken.START_OBJECT) {
        visit(json, name, path, visitor);
      } else if (value == JsonToken.START_ARRAY) {
        json.skipChildren();
      } else if (value != JsonToken.VALUE_NULL && !name.isEmpty()) {
        visitor.visit(name, json.getString(), path);
      }
    }
  }

  @Override
  public Set<String> names() {
    return Set.of();
  }

  @Override
  public boolean mayFail() {
    return true;
  }
}
