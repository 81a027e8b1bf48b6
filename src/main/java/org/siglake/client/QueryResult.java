package org.siglake.client;

import static org.siglake.client.format.Counts.count;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The answer to a query, with every value as the server spelled it.
 *
 * @param warnings what the reader must know to trust the rows, such as that some are missing
 */
record QueryResult(List<String> columns, List<List<Cell>> rows, List<String> warnings) {
  /**
   * One value.
   *
   * @param text a string without its quotes and escapes, anything else as JSON
   */
  record Cell(Kind kind, String text) {
    static final Cell NULL = new Cell(Kind.NULL, "null");
  }

  enum Kind {
    NULL,
    NUMBER,
    OTHER
  }

  /** Reads the {@code records} format. No number is converted, so none can lose a digit. */
  static QueryResult parse(String json) {
    List<Map<String, Cell>> records = new ArrayList<>();
    ObjectNode rest = JsonMapper.shared().createObjectNode();
    try (JsonParser parser = JsonMapper.shared().createParser(json)) {
      parser.nextToken();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        parser.nextToken();
        if (name.equals("rows")) {
          while (parser.nextToken() == JsonToken.START_OBJECT) {
            records.add(readRecord(parser, json));
          }
        } else {
          rest.set(name, parser.readValueAsTree());
        }
      }
      if (!rest.path("columns").isArray()) {
        throw new StreamReadException(parser, "It names no columns");
      }
    }
    List<String> columns = rest.path("columns").valueStream().map(JsonNode::asString).toList();
    List<List<Cell>> rows =
        records.stream()
            .map(row -> columns.stream().map(name -> row.getOrDefault(name, Cell.NULL)).toList())
            .toList();
    return new QueryResult(columns, rows, warnings(rest, rows.size()));
  }

  private static Map<String, Cell> readRecord(JsonParser parser, String json) {
    Map<String, Cell> cells = new HashMap<>();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      cells.put(name, readCell(parser, json));
    }
    return cells;
  }

  private static Cell readCell(JsonParser parser, String json) {
    return switch (parser.nextToken()) {
      case VALUE_NULL -> Cell.NULL;

      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Cell(Kind.NUMBER, parser.getString());
      case START_ARRAY, START_OBJECT -> {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        int last = (int) parser.skipChildren().currentTokenLocation().getCharOffset();
        yield new Cell(Kind.OTHER, json.substring(start, last + 1));
      }
      default -> new Cell(Kind.OTHER, parser.getString());
    };
  }

  private static List<String> warnings(JsonNode answer, int rows) {
    List<String> warnings = new ArrayList<>();
    if (answer.path("truncated").asBoolean(false)) {
      warnings.add(
          "The result was cut at %s. For all of it, use --format csv or ndjson."
              .formatted(count(rows, "row")));
    }
    answer.at("/cost/warnings").forEach(each -> warnings.add(Terminal.escape(each.asString())));
    return warnings;
  }
}
