package org.siglake.client.format;

import java.io.IOException;
import java.io.StringWriter;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.siglake.client.input.Line;
import org.siglake.errors.JsonFaults;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Checks that a line is one JSON object, and finds the values of some keys in it. Thread-safe. */
public final class JsonScanner {
  /** The length of a line is the only limit here. The server has the last word on the rest. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Line.MAX_CHARS)
                  .maxNameLength(Line.MAX_CHARS)
                  .build())
          .build();

  /** For what people and Python write besides JSON. */
  public static final JsonFactory LENIENT =
      JSON.rebuild()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private final Set<String> paths;
  private final Set<String> parents = new HashSet<>();

  /** A path with dots is found both as one key and as nested objects. */
  public JsonScanner(Collection<String> paths) {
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
  public Map<String, Value> scan(String line) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), line)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new StreamReadException(parser, "Found another kind of value");
      }
      Map<String, Value> values = new HashMap<>();
      scanObject(line, parser, "", values);
      if (parser.nextToken() != null) {
        throw new StreamReadException(parser, "Found more after the end of the object");
      }
      return values;
    }
  }

  private void scanObject(
      String line, JsonParser parser, String prefix, Map<String, Value> values) {
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      String path = prefix.isEmpty() ? name : prefix + name;
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_OBJECT && parents.contains(path)) {
        scanObject(line, parser, path + ".", values);
      } else if (token != JsonToken.VALUE_NULL && paths.contains(path)) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        String text = parser.skipChildren().getString();
        int end = (int) parser.currentLocation().getCharOffset();
        text = token.isStructStart() ? line.substring(start, end) : text;
        values.put(path, new Value(token, text, start, end));
      } else {
        parser.skipChildren();
      }
    }
  }

  /** The value that a parser has come to, on one line. Numbers keep their digits. */
  public static String copy(JsonParser parser) {
    StringWriter json = new StringWriter();
    try (JsonGenerator copy = JSON.createGenerator(ObjectWriteContext.empty(), json)) {
      do {
        if (isNotFinite(parser)) {
          copy.writeString(parser.getString());
        } else if (parser.currentToken().isNumeric()) {
          copy.writeNumber(parser.getString());
        } else {
          copy.copyCurrentEvent(parser);
        }
      } while (!copy.streamWriteContext().inRoot() && parser.nextToken() != null);
    }
    return json.toString();
  }

  /** Python writes NaN and Infinity, which are not JSON and so go on as strings. */
  public static boolean isNotFinite(JsonParser parser) {
    return parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
        && Character.isLetter(parser.getString().charAt(parser.getStringLength() - 1));
  }

  /** For a file that cannot be read any further. */
  public static IOException explain(JacksonException e) {
    String place = e.getLocation() == null ? "" : " on line " + e.getLocation().getLineNr();
    return e.getCause() instanceof IOException cause
        ? cause
        : new IOException("Its JSON is not valid%s: %s.".formatted(place, JsonFaults.reason(e)), e);
  }

  /** A value and, if it is a string, the range of the line that it takes with its quotes. */
  public record Value(JsonToken token, String text, int start, int end) {}
}
