package org.siglake.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * JSON as Jackson reads it. Numbers keep their digits, the later of two members with one name wins,
 * and half a surrogate pair is U+FFFD.
 */
final class ReferenceJson {
  static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(u[dD][89abAB]\\p{XDigit}{2}\\\\u[dD][c-fC-F]\\p{XDigit}{2}"
              + "|(u[dD][89a-fA-F]\\p{XDigit}{2})|.)");

  /** Jackson looks at the low byte alone, and so takes U+0130 for the digit 0. */
  private static final Pattern NOT_HEX =
      Pattern.compile("(?<!\\\\)(?:\\\\\\\\)*+\\\\u(?!\\p{XDigit}{4})");

  private static final JsonFactory JACKSON =
      JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(1000)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private final JsonNode value;
  private final List<Map.Entry<String, JsonNode>> outerMembers = new ArrayList<>();
  private int depth;
  private boolean repeatsKey;

  private ReferenceJson(JsonParser parser) {
    value = read(parser, 0);
  }

  /** Nothing unless the text is one valid value. */
  static Optional<ReferenceJson> of(String text) {
    try (JsonParser parser = JACKSON.createParser(ObjectReadContext.empty(), mend(text))) {
      if (NOT_HEX.matcher(text).find() || parser.nextToken() == null) {
        return Optional.empty();
      }
      ReferenceJson json = new ReferenceJson(parser);
      return parser.nextToken() == null ? Optional.of(json) : Optional.empty();
    } catch (JacksonException e) {
      return Optional.empty();
    }
  }

  /** JSON that Siglake has written, which every engine must be able to read. */
  static JsonNode stored(String text) {
    assertThat(text).as("JSON without half a surrogate pair").isEqualTo(mend(text));
    return of(text).orElseThrow(() -> new AssertionError("Not JSON: " + text)).value;
  }

  static JsonNode number(String digits) {
    return NODES.rawValueNode(new RawValue(digits));
  }

  /** A string's text, and any other value's JSON. */
  static String text(JsonNode node) {
    return node.isString() ? node.stringValue() : node.toString();
  }

  JsonNode value() {
    return value;
  }

  /** The most objects and arrays that lie within one another. */
  int depth() {
    return depth;
  }

  /** The members of the outermost object, with those that a later one hides. */
  int outerMembers() {
    return outerMembers.size();
  }

  /** Those members, in order. */
  List<Map.Entry<String, JsonNode>> outerEntries() {
    return outerMembers;
  }

  boolean repeatsKey() {
    return repeatsKey;
  }

  private JsonNode read(JsonParser parser, int level) {
    return switch (parser.currentToken()) {
      case START_OBJECT -> readObject(parser, level + 1);
      case START_ARRAY -> readArray(parser, level + 1);
      case VALUE_STRING -> NODES.stringNode(parser.getString());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      case VALUE_NULL -> NODES.nullNode();
      default -> number(parser.getString());
    };
  }

  private ObjectNode readObject(JsonParser parser, int level) {
    depth = Math.max(depth, level);
    ObjectNode object = NODES.objectNode();
    for (String key = parser.nextName(); key != null; key = parser.nextName()) {
      parser.nextToken();
      JsonNode member = read(parser, level);
      if (level == 1) {
        outerMembers.add(Map.entry(key, member));
      }
      if (object.replace(key, member) != null) {
        repeatsKey = true;
      }
    }
    return object;
  }

  private ArrayNode readArray(JsonParser parser, int level) {
    depth = Math.max(depth, level);
    ArrayNode array = NODES.arrayNode();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      array.add(read(parser, level));
    }
    return array;
  }

  private static String mend(String json) {
    return ESCAPE.matcher(json).replaceAll(escape -> escape.group(2) == null ? "$0" : "\uFFFD");
  }
}
