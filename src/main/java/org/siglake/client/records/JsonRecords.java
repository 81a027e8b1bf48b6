package org.siglake.client.records;

import java.io.IOException;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.JsonScanner;
import org.siglake.client.input.TextReader;
import org.siglake.errors.JsonFaults;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Arrays of objects, or objects that take several lines. A nested value is named by its path. */
public final class JsonRecords extends RecordReader {
  /** A code fence is not JSON, but to say so is better than to import the file as text. */
  private static final String PREAMBLE = "(?:\\s*+(?://|```).*+)*+\\s*+";

  private static final Pattern START =
      Pattern.compile(PREAMBLE + "(?:\\[\\s*+(?:\\{\\s*+[\"}]|]\\s*+\\z)|\\{[ \\t]*+\\R\\s*+\")");
  private static final JsonFactory JSON =
      JsonScanner.JSON
          .rebuild()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  public static boolean recognises(String head) {
    return START.matcher(head).lookingAt();
  }

  @Override
  List<String> read(TextReader text, Visitor visitor) throws IOException {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
      Heading list = null;
      for (int values = 1; parser.nextToken() != null; values++) {
        list = null;
        if (parser.currentToken() == JsonToken.START_ARRAY) {
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            readRecord(parser, text, visitor);
          }
        } else {
          Map<Heading, Cell> record = readRecord(parser, text, visitor);
          list = values == 1 ? listIn(record) : null;
        }
      }
      if (list != null) {
        throw new IOException(
            "It is one object that holds a list under %s. Take the list out, as with jq, or give the object one line."
                .formatted(list));
      }
    } catch (JacksonException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      String place = e.getLocation() == null ? "" : " on line " + e.getLocation().getLineNr();
      throw new IOException(
          "Its JSON is not valid%s: %s.".formatted(place, JsonFaults.reason(e)), e);
    }
    return List.of();
  }

  private static Map<Heading, Cell> readRecord(JsonParser parser, TextReader text, Visitor visitor)
      throws IOException {
    int line = parser.currentTokenLocation().getLineNr();
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new IOException("The item on line %s is not a JSON object.".formatted(line));
    }
    text.startRow();
    Map<Heading, Cell> record = new LinkedHashMap<>();
    readMembers(parser, "", record);
    visitor.accept(line, record);
    return record;
  }

  private static void readMembers(JsonParser parser, String prefix, Map<Heading, Cell> record) {
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      String path = prefix + name;
      switch (parser.nextToken()) {
        case VALUE_NULL -> {}
        case START_OBJECT -> readMembers(parser, path + ".", record);
        case START_ARRAY -> put(record, path, new Cell(Cell.Kind.LITERAL, array(parser)));
        default -> {
          boolean string = parser.currentToken() == JsonToken.VALUE_STRING || isNotFinite(parser);
          put(
              record,
              path,
              new Cell(string ? Cell.Kind.STRING : Cell.Kind.LITERAL, parser.getString()));
        }
      }
    }
  }

  /** A path can come twice, as one key with a dot and as nested keys. Both values are kept. */
  private static void put(Map<Heading, Cell> record, String path, Cell cell) {
    int position = path.isEmpty() ? 1 : 0;
    while (record.putIfAbsent(new Heading(path, position), cell) != null) {
      position++;
    }
  }

  /** Python writes NaN and Infinity, which are not JSON and so go on as strings. */
  private static boolean isNotFinite(JsonParser parser) {
    return parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
        && Character.isLetter(parser.getString().charAt(parser.getStringLength() - 1));
  }

  /** Copies numbers as text, so that they keep their digits. */
  private static String array(JsonParser parser) {
    StringWriter json = new StringWriter();
    try (JsonGenerator copy = JSON.createGenerator(ObjectWriteContext.empty(), json)) {
      copy.writeStartArray();
      while (!copy.streamWriteContext().inRoot()) {
        JsonToken token = parser.nextToken();
        if (isNotFinite(parser)) {
          copy.writeString(parser.getString());
        } else if (token.isNumeric()) {
          copy.writeNumber(parser.getString());
        } else {
          copy.copyCurrentEvent(parser);
        }
      }
    }
    return json.toString();
  }

  private static @Nullable Heading listIn(Map<Heading, Cell> record) {
    return record.entrySet().stream()
        .filter(
            cell ->
                cell.getValue().kind() == Cell.Kind.LITERAL
                    && cell.getValue().text().startsWith("[{"))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }

  @Override
  List<Heading> headings() {
    return List.of();
  }

  @Override
  String sourcetype() {
    return "json";
  }

  @Override
  boolean suggestsDecimalComma() {
    return false;
  }
}
