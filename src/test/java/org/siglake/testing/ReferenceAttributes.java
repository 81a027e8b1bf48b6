package org.siglake.testing;

import java.util.Collections;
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

/** Reads one value out of a JSON object, as {@code attr_get} must, with a plain parser. */
public final class ReferenceAttributes {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private ReferenceAttributes() {}

  /**
   * The text of a key, else of the path that its dots spell. Numbers, objects and arrays come
   * exactly as they are stored.
   *
   * @return null if the value is absent or null, or if {@code json} is not a JSON object
   */
  public static @Nullable String get(String json, String key) {
    try {
      Level top = read(json, key);
      return top.value() != null ? top.value() : below(top, key);
    } catch (JacksonException notJson) {
      return null;
    }
  }

  /**
   * What one object holds for a key.
   *
   * @param parents the objects whose names start the key, the shortest name first
   */
  private record Level(@Nullable String value, SortedMap<String, String> parents) {
    static final Level NOTHING = new Level(null, Collections.emptySortedMap());
  }

  private static JsonParser parser(String json) {
    return JSON.createParser(ObjectReadContext.empty(), json.toCharArray());
  }

  private static Level read(String json, String key) {
    String literal = null;

    SortedMap<String, String> parents = new TreeMap<>();
    try (JsonParser parser = parser(json)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Level.NOTHING;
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
        return Level.NOTHING;
      }
    }
    return new Level(literal, parents);
  }

  /** Tries the path with the most steps first, then those in which some names have dots. */
  private static @Nullable String below(Level level, String key) {
    for (Map.Entry<String, String> parent : level.parents().entrySet()) {
      String rest = key.substring(parent.getKey().length() + 1);
      Level inner = read(parent.getValue(), rest);
      String deeper = below(inner, rest);
      String value = deeper != null ? deeper : inner.value();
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
