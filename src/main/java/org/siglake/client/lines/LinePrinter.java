package org.siglake.client.lines;

import com.google.common.base.CharMatcher;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.Terminal;
import org.siglake.tokenizer.EscapeSequences;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Prints rows as the lines of a log.
 *
 * @param terminal whether control characters must be spelled out
 */
public record LinePrinter(PrintWriter out, Format format, boolean terminal, boolean coloured) {
  static final String TIME = "$time";

  /** The columns that commonly hold a row's text, in the order in which they are tried. */
  private static final List<String> TEXTS = List.of("raw", "message", "msg", "log", "body", "text");

  private static final Set<String> UNSHOWN =
      Set.of("timestamp_ns", "_seq", "_index", "detected_level");
  private static final String FAINT = "2";
  private static final Map<String, String> COLOURS =
      Map.of(
          "fatal",
          "1;31",
          "critical",
          "1;31",
          "error",
          "31",
          "warn",
          "33",
          "debug",
          FAINT,
          "trace",
          FAINT);

  /** What a line shows of its row. */
  public enum Format {
    TEXT,
    RAW,
    NDJSON;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** As in grep, a colon marks a match and a dash a row around one. */
  void print(JsonNode row, char mark) {
    if (format == Format.NDJSON) {
      ObjectNode shown = ((ObjectNode) row).deepCopy();
      shown.remove(row.propertyNames().stream().filter(name -> name.startsWith("$")).toList());
      String json = shown.toString();
      out.print((terminal ? Terminal.escape(json) : json) + "\n");
      return;
    }
    String origin = row.path("source").asString(row.path("_index").asString(""));
    String prefix =
        (row.path(TIME).asString("") + " " + Terminal.escape(origin)).strip() + mark + " ";
    String text = CharMatcher.anyOf("\r\n").trimTrailingFrom(textOf(row));
    if (terminal || coloured) {
      text =
          Stream.of(EscapeSequences.strip(text).replace("\t", "    ").split("\r?\n"))
              .map(Terminal::escape)
              .collect(Collectors.joining("\n"));
    }
    out.print(
        (format == Format.RAW ? "" : paint(prefix, FAINT))
            + paint(text, COLOURS.get(row.path("detected_level").asString("")))
            + "\n");
  }

  /** Between groups of rows that do not follow each other. */
  void separate() {
    out.print(format == Format.NDJSON ? "" : paint("--", FAINT) + "\n");
  }

  /** Returns false once nobody reads the lines any longer. */
  boolean flush() {
    return !out.checkError();
  }

  /** A row without a text shows its columns, as logfmt. */
  private static String textOf(JsonNode row) {
    return TEXTS.stream()
        .map(row::path)
        .filter(JsonNode::isString)
        .map(JsonNode::asString)
        .findFirst()
        .orElseGet(
            () ->
                row.propertyStream()
                    .filter(
                        column ->
                            !column.getValue().isNull()
                                && !column.getKey().startsWith("$")
                                && !UNSHOWN.contains(column.getKey()))
                    .filter(column -> !column.getValue().equals(row.path(TIME)))
                    .map(
                        column ->
                            column.getKey()
                                + "="
                                + column
                                    .getValue()
                                    .toString()
                                    .replaceFirst("^\"([^\\s\"=\\\\]++)\"$", "$1"))
                    .collect(Collectors.joining(" ")));
  }

  private String paint(String text, @Nullable String colour) {
    return coloured && colour != null ? "\033[" + colour + "m" + text + "\033[0m" : text;
  }
}
