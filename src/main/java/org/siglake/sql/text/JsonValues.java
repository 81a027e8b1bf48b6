package org.siglake.sql.text;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;

/**
 * What SQL asks of JSON text, besides an attribute. Text that is not JSON counts as a string, since
 * {@code ->} gives one without its quotes.
 */
public final class JsonValues {
  private static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNameLength(Integer.MAX_VALUE).build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  private JsonValues() {}

  /** Nothing if the text is not JSON. */
  public static Optional<JsonNode> parse(String text) {
    try {
      return Optional.of(JSON.readTree(text)).filter(value -> !value.isMissingNode());
    } catch (JacksonException | NumberFormatException notJson) {
      return Optional.empty();
    }
  }

  /** PostgreSQL's {@code json @> part}. */
  public static boolean contains(String json, String part) {
    JsonNode whole = read(json);
    JsonNode wanted = read(part);
    // Only at the top does an array contain a value that is no array.
    return (whole.isArray() && !wanted.isContainer())
        ? hasElement(whole, wanted)
        : contains(whole, wanted);
  }

  /** PostgreSQL's {@code json ? key}. */
  public static boolean has(String json, String key) {
    // Unless an escape hides it, the key is in the text.
    if (!json.contains(key) && json.indexOf('\\') < 0) {
      return false;
    }
    JsonNode whole = read(json);
    JsonNode name = JSON.stringNode(key);
    return whole.isArray() ? hasElement(whole, name) : whole.has(key) || whole.equals(name);
  }

  /** The keys of an object, as a JSON array. Any other text has none. */
  public static String keys(String json) {
    return list(json, JsonToken.START_OBJECT, JsonParser::currentName);
  }

  /** The texts of an object's values, exactly as they are stored, as a JSON array. */
  public static String values(String json) {
    return list(json, JsonToken.START_OBJECT, parser -> text(parser, json));
  }

  /** Likewise, those of an array's elements. */
  public static String elements(String json) {
    return list(json, JsonToken.START_ARRAY, parser -> text(parser, json));
  }

  private static JsonNode read(String text) {
    return parse(text).orElseGet(() -> JSON.stringNode(text));
  }

  private static boolean contains(JsonNode whole, JsonNode part) {
    if (part.isObject()) {
      return whole.isObject()
          && part.propertyStream()
              .allMatch(member -> contains(whole.path(member.getKey()), member.getValue()));
    }
    if (part.isArray()) {
      return whole.isArray() && part.valueStream().allMatch(element -> hasElement(whole, element));
    }
    return (whole.isNumber() && part.isNumber())
        ? whole.decimalValue().compareTo(part.decimalValue()) == 0
        : whole.equals(part);
  }

  private static boolean hasElement(JsonNode array, JsonNode part) {
    return array.valueStream().anyMatch(element -> contains(element, part));
  }

  private static @Nullable String text(JsonParser parser, String json) {
    if (parser.currentToken().isScalarValue()) {
      return parser.getValueAsString();
    }
    long open = parser.currentTokenLocation().getCharOffset();
    long close = parser.skipChildren().currentTokenLocation().getCharOffset();
    return json.substring((int) open, (int) close + 1);
  }

  private static String list(
      String json, JsonToken container, Function<JsonParser, @Nullable String> text) {
    ArrayNode texts = JSON.createArrayNode();
    try (JsonParser parser = JSON.createParser(json.toCharArray())) {
      if (parser.nextToken() != container) {
        return "[]";
      }
      while (!parser.nextValue().isStructEnd()) {
        texts.add(text.apply(parser));
        parser.skipChildren();
      }
      return parser.nextToken() == null ? texts.toString() : "[]";
    } catch (JacksonException notJson) {
      return "[]";
    }
  }
}
