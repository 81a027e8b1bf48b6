package org.siglake.client.format;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.siglake.client.input.Line;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;

/** Checks that a line is one JSON object, and finds the values of some keys in it. Thread-safe. */
public final class JsonScanner {
  /** The length of a line is the only limit here. The server has the last word on the rest. */
  public static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Line.MAX_BYTES)
                  .maxNameLength(Line.MAX_BYTES)
                  .build())
          .build();

  private final Set<String> paths;
  private final Set<String> parents = new HashSet<>();

  /** A path with dots is found both as one key and as nested objects. */
  JsonScanner(Collection<String> paths) {
    this.paths = Set.copyOf(paths);
    for (String path : paths) {
      for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
        parents.add(path.substring(0, dot));
      }
    }
  }

  /**
   * The values that are not null, by path.
   *
   * @throws JacksonException if the line is anything but one object
   */
  Map<String, Value> scan(String line) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), line)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new StreamReadException(parser, "Found another kind of value");
      }
      Map<String, Value> values = new HashMap<>();
      scanObject(parser, "", values);
      if (parser.nextToken() != null) {
        throw new StreamReadException(parser, "Found more after the end of the object");
      }
      return values;
    }
  }

  private void scanObject(JsonParser parser, String prefix, Map<String, Value> values) {
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      String path = prefix.isEmpty() ? name : prefix + name;
      JsonToken token = parser.nextToken();
      if (token != JsonToken.VALUE_NULL && paths.contains(path)) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        String text = parser.getString();
        int end = (int) parser.currentLocation().getCharOffset();
        values.put(path, new Value(token, text, start, end));
      }
      if (token == JsonToken.START_OBJECT && parents.contains(path)) {
        scanObject(parser, path + ".", values);
      } else {
        parser.skipChildren();
      }
    }
  }

  /** A value and, if it is a string, the range of the line that it takes with its quotes. */
  record Value(JsonToken token, String text, int start, int end) {}
}
