package org.siglake.sql.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.json.AttributeReader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** {@code attr_get} on any text, of which {@link AttributeReader} may be given only valid JSON. */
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
    if (!isObject(json)) {
      return null;
    }
    AttributeReader reader = new AttributeReader();
    reader.parse(json.getBytes(UTF_8), 0);
    ByteBuilder text = new ByteBuilder();
    return reader.read(key.getBytes(UTF_8), text) ? text.toString() : null;
  }

  static JsonParser parser(String json) {
    return JSON.createParser(ObjectReadContext.empty(), json.toCharArray());
  }

  private static boolean isObject(String json) {
    try (JsonParser parser = parser(json)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && parser.skipChildren().nextToken() == null;
    } catch (JacksonException notJson) {
      return false;
    }
  }
}
