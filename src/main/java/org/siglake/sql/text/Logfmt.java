package org.siglake.sql.text;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads one value out of a line such as {@code level=info msg="disk full"}. */
public final class Logfmt {

  private Logfmt() {}

  /**
   * The first value of a key, without its quotes and escapes. Words that are no pair are passed
   * over, and so is all within double quotes that start a word or a value.
   *
   * @return null if the line has no such pair
   */
  public static @Nullable String get(String line, String key) {
    int at = line.contains(key) ? 0 : line.length();
    while (at < line.length()) {
      int keyEnd = at;
      while (keyEnd < line.length()
          && line.charAt(keyEnd) > ' '
          && "=\"".indexOf(line.charAt(keyEnd)) < 0) {
        keyEnd++;
      }
      boolean pair = line.startsWith("=", keyEnd);
      int start = pair ? keyEnd + 1 : at;
      int close = line.startsWith("\"", start) ? closingQuote(line, start) : -1;
      int end = close >= 0 ? close + 1 : endOfWord(line, start);
      if (pair && keyEnd > at && keyEnd - at == key.length() && line.startsWith(key, at)) {
        return close >= 0 ? unquote(line.substring(start, end)) : line.substring(start, end);
      }
      at = Math.max(end, at + 1);
    }
    return null;
  }

  private static int endOfWord(String line, int start) {
    int end = start;
    while (end < line.length() && line.charAt(end) > ' ') {
      end++;
    }
    return end;
  }

  /** Negative if the quote is never closed. */
  private static int closingQuote(String line, int open) {
    int at = open + 1;
    while (at < line.length() && line.charAt(at) != '"') {
      at += line.charAt(at) == '\\' ? 2 : 1;
    }
    return at < line.length() ? at : -1;
  }

  /** The escapes are JSON's. A value with any other, as a Windows path has, stays as it is. */
  private static String unquote(String quoted) {
    String inside = quoted.substring(1, quoted.length() - 1);
    return inside.indexOf('\\') < 0
        ? inside
        : JsonValues.parse(quoted).map(JsonNode::stringValue).orElse(inside);
  }
}
