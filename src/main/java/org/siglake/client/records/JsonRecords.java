package org.siglake.client.records;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.siglake.client.format.JsonScanner;
import org.siglake.client.input.TextReader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** Arrays of objects, or objects that take several lines. A nested value is named by its path. */
public final class JsonRecords extends RecordReader {
  /** A code fence is not JSON, but to say so is better than to import the file as text. */
  private static final String PREAMBLE = "(?:\\s*+(?://|```).*+)*+\\s*+";

  private static final Pattern START =
      Pattern.compile(PREAMBLE + "(?:\\[\\s*+(?:\\{\\s*+[\"}]|]\\s*+\\z)|\\{[ \\t]*+\\R\\s*+\")");

  public static boolean recognises(String head) {
    return START.matcher(head).lookingAt();
  }

  @Override
  List<String> read(TextReader text, Visitor visitor) throws IOException {
    try (JsonParser parser = JsonScanner.LENIENT.createParser(ObjectReadContext.empty(), text)) {
      while (parser.nextToken() != null) {
        if (parser.currentToken() == JsonToken.START_ARRAY) {
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            readRecord(parser, text, visitor);
          }
        } else {
          readRecord(parser, text, visitor);
        }
      }
    } catch (JacksonException e) {
      throw JsonScanner.explain(e);
    }
    return List.of();
  }

  private static void readRecord(JsonParser parser, TextReader text, Visitor visitor)
      throws IOException {
    int line = parser.currentTokenLocation().getLineNr();
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new IOException("The item on line %s is not a JSON object.".formatted(line));
    }
    text.startRow();
    Map<Heading, Cell> record = new LinkedHashMap<>();
    readMembers(parser, "", record);
    visitor.accept(line, record);
  }

  private static void readMembers(JsonParser parser, String prefix, Map<Heading, Cell> record) {
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      String path = prefix + name;
      switch (parser.nextToken()) {
        case VALUE_NULL -> {}
        case START_OBJECT -> readMembers(parser, path + ".", record);
        case START_ARRAY ->
            put(record, path, new Cell(Cell.Kind.LITERAL, JsonScanner.copy(parser)));
        default -> {
          boolean string =
              parser.currentToken() == JsonToken.VALUE_STRING || JsonScanner.isNotFinite(parser);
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
