package org.siglake.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import org.siglake.platform.ByteBuilder;
import org.siglake.platform.Bytes;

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
    while (true) {
      long word = Bytes.word(json, at);
      // No valid text has a zero. It marks the end of the array, so that other text fails there.
      long marks = Bytes.markEqual(word, '"') | Bytes.markEqual(word, '\\') | Bytes.markZero(word);
      at += Bytes.firstMarked(marks);
      if (marks != 0) {
        if (json[at] == '"') {
          return at + 1;
        }
        at += 2;
      }
    }
  }

  /** As {@link #endOfString}, in text that need not be valid: the quote itself, or else the end. */
  static int closingQuote(byte[] text, int opening, int end) {
    int at = opening + 1;
    while (at < end) {
      long word = Bytes.word(text, at);
      long marks = Bytes.markEqual(word, '"') | Bytes.markEqual(word, '\\');
      at += Bytes.firstMarked(marks);
      if (marks != 0 && at < end) {
        if (text[at] == '"') {
          return at;
        }
        at += 2;
      }
    }
    return end;
  }

  /** Appends the text that lies, escaped, between a string's quotes. */
  static void unescape(byte[] json, int start, int end, ByteBuilder text) {
    int at = start;
    while (at < end) {
      int escape = Bytes.indexOf(json, at, end, '\\');
      text.append(json, at, escape);
      at = escape == end ? end : appendEscape(json, escape, end, text);
    }
  }

  /**
   * Appends JSON with no escapes but those of quotes and backslashes. Any other would run into the
   * word after it, and hide that from a search.
   */
  static void readable(byte[] json, int start, int end, ByteBuilder text) {
    int at = start;
    while (at < end) {
      int escape = Bytes.indexOf(json, at, end, '\\');
      text.append(json, at, escape);
      if (escape == end) {
        return;
      }
      int from = text.length();
      at = appendEscape(json, escape, end, text);
      for (int i = from; i < text.length(); i++) {
        if (text.array()[i] == '"' || text.array()[i] == '\\') {
          String decoded = new String(text.array(), from, text.length() - from, UTF_8);
          text.setLength(from).append(decoded.replace("\\", "\\\\").replace("\"", "\\\""));
          break;
        }
      }
    }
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

  /** Outside its strings, valid JSON has no other byte so low. */
  private static boolean isSpace(byte value) {
    return value <= ' ';
  }
}
