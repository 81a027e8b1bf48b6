package org.siglake.sql.text;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Reads one value out of a JSON object, as {@code attr_get} does. */
public final class Attributes {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private Attributes() {}

  /**
   * The text of a key, else of the path that its dots spell. Numbers, objects and arrays come
   * exactly as they are stored.
   *
   * @return null if the value is absent or null, or if {@code json} is not a JSON object
   */
  public static @Nullable String get(String json, String key) {
    try {
      return find(json, key);
    } catch (JacksonException notJson) {
      return null;
    }
  }

  private static @Nullable String find(String json, String key) {
    String literal = null;
    // Sorted by name, so that "a" is tried before "a.b" on the way to "a.b.c".
    SortedMap<String, String> parents = new TreeMap<>();
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json.toCharArray())) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return null;
      }
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        JsonToken value = parser.nextToken();
        if (name.equals(key) && literal == null) {
          literal = text(parser, json);
        } else if (value == JsonToken.START_OBJECT && isParent(name, key)) {
          parents.putIfAbsent(name, source(parser, json));
        } else {
          parser.skipChildren();
        }
      }
      if (parser.nextToken() != null) {
        return null;
      }
    }
    return literal != null ? literal : findBelow(parents, key);
  }

  private static @Nullable String findBelow(SortedMap<String, String> parents, String key) {
    for (Map.Entry<String, String> parent : parents.entrySet()) {
      String value = find(parent.getValue(), key.substring(parent.getKey().length() + 1));
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  private static boolean isParent(String name, String key) {
    return key.startsWith(name) && key.startsWith(".", name.length());
  }

  private static @Nullable String text(JsonParser parser, String json) {
    return switch (parser.currentToken()) {
      case VALUE_NULL -> null;
      case START_OBJECT, START_ARRAY -> source(parser, json);
      default -> parser.getString();
    };
  }

  private static String source(JsonParser parser, String json) {
    int start = (int) parser.currentTokenLocation().getCharOffset();
    parser.skipChildren();
    return json.substring(start, (int) parser.currentTokenLocation().getCharOffset() + 1);
  }
}
