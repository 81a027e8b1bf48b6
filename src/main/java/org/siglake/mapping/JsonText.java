package org.siglake.mapping;

import java.util.HexFormat;
import org.siglake.platform.ByteBuilder;

/** Finds the ends of JSON values and decodes strings. The text must be valid JSON. */
final class JsonText {
  private static final int ESCAPE_LENGTH = "\\uXXXX".length();

  private JsonText() {}

  static int skipSpace(byte[] json, int position) {
    int at = position;
    while (isSpace(json[at])) {
      at++;
    }
    return at;
  }

  /** The position just past the value that starts here, which must lie inside an object. */
  static int endOfValue(byte[] json, int start) {
    byte first = json[start];
    if (first == '"') {
      return endOfString(json, start);
    }
    if (first == '[' || first == '{') {
      return endOfContainer(json, start);
    }
    int at = start;
    while (json[at] != ',' && json[at] != '}' && !isSpace(json[at])) {
      at++;
    }
    return at;
  }

  static int endOfString(byte[] json, int start) {
    int at = start + 1;
    for (byte next = json[at]; next != '"'; next = json[at]) {
      at += next == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  /** Appends the text that lies, escaped, between a string's quotes. */
  static void unescape(byte[] json, int start, int end, ByteBuilder text) {
    int plain = start;
    int at = start;
    while (at < end) {
      if (json[at] == '\\') {
        text.append(json, plain, at);
        at = appendEscape(json, at, end, text);
        plain = at;
      } else {
        at++;
      }
    }
    text.append(json, plain, end);
  }

  private static int appendEscape(byte[] json, int start, int end, ByteBuilder text) {
    byte kind = json[start + 1];
    if (kind != 'u') {
      text.append(
          switch (kind) {
            case 'n' -> '\n';
            case 't' -> '\t';
            case 'r' -> '\r';
            case 'b' -> '\b';
            case 'f' -> '\f';
            default -> kind;
          });
      return start + 2;
    }
    // Take the whole run, since one character may be written as two escapes.
    StringBuilder run = new StringBuilder();
    int at = start;
    while (at < end && json[at] == '\\' && json[at + 1] == 'u') {
      int unit = 0;
      for (int digit = at + 2; digit < at + ESCAPE_LENGTH; digit++) {
        unit = unit << 4 | HexFormat.fromHexDigit(json[digit]);
      }
      run.append((char) unit);
      at += ESCAPE_LENGTH;
    }
    text.append(run.toString());
    return at;
  }

  private static int endOfContainer(byte[] json, int start) {
    int depth = 0;
    int at = start;
    do {
      byte next = json[at];
      if (next == '[' || next == '{') {
        depth++;
      } else if (next == ']' || next == '}') {
        depth--;
      }
      at = next == '"' ? endOfString(json, at) : at + 1;
    } while (depth > 0);
    return at;
  }

  private static boolean isSpace(byte value) {
    return value == ' ' || value == '\t' || value == '\r' || value == '\n';
  }
}
