package org.siglake.sql.text;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Finds the values that a path leads to in JSON, through arrays at any step. */
public final class FieldValues {
  /** The path of every scalar, however deep. */
  public static final String EVERYWHERE = "*";

  private final JsonParser parser;
  private final boolean everywhere;
  private final List<@Nullable String> found = new ArrayList<>();

  private FieldValues(JsonParser parser, boolean everywhere) {
    this.everywhere = everywhere;
    this.parser = parser;
  }

  /**
   * Their texts, with numbers as they are spelt, and a null for each object. A step that is a
   * number also picks that element of an array, from 0.
   *
   * @param path dotted, or empty for the JSON value itself
   * @return none if the text is no JSON
   */
  public static List<@Nullable String> at(String json, String path) {
    try (JsonParser parser = Attributes.parser(json)) {
      FieldValues values = new FieldValues(parser, path.equals(EVERYWHERE));
      if (parser.nextToken() != null) {
        values.collect(path);
      }
      return parser.nextToken() == null ? values.found : List.of();
    } catch (JacksonException notJson) {
      return List.of();
    }
  }

  private void collect(String path) {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_ARRAY) {
      for (int i = 0; parser.nextToken() != JsonToken.END_ARRAY; i++) {
        collect(requireNonNullElse(below(path, Integer.toString(i)), path));
      }
    } else if (token == JsonToken.START_OBJECT && path.isEmpty()) {
      found.add(null);
      parser.skipChildren();
    } else if (token == JsonToken.START_OBJECT) {
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        parser.nextToken();
        String rest = everywhere ? path : below(path, name);
        if (rest == null) {
          parser.skipChildren();
        } else {
          collect(rest);
        }
      }
    } else if (token != JsonToken.VALUE_NULL && (path.isEmpty() || everywhere)) {
      found.add(parser.getString());
    }
  }

  /** What is left of a path after a step, or null if it does not go that way. */
  private static @Nullable String below(String path, String step) {
    if (path.isEmpty() || !path.startsWith(step)) {
      return null;
    }
    if (path.length() == step.length()) {
      return "";
    }
    return path.charAt(step.length()) == '.' ? path.substring(step.length() + 1) : null;
  }

  /** A regular expression for each JSON text in which a path may meet an array. */
  public static String arrayScreen(String path) {
    if (path.isEmpty()) {
      return "^\\[";
    }
    // A key ends in one of the path's steps, unless an escape hides that.
    boolean plain = path.matches("[\\w@.-]+");
    String ends = plain ? "(?:" + path.replace('.', '|') + ")" : "";
    return "^\\[|(?:%s|\\\\u00[2-7][^\"]*)\"\\s*:\\s*\\[".formatted(ends);
  }
}
