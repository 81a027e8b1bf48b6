package org.siglake.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;

/** Finds the ends of JSON values and decodes strings, in text that need not be valid. */
public final class JsonText {
  private static final int ESCAPE_LENGTH = "\\uXXXX".length();

  private JsonText() {}

  static int skipSpace(byte[] json, int start, int end) {
    int at = start;
    while (at < end && isSpace(json[at])) {
      at++;
    }
    return at;
  }

  /** The position just past the value that starts here, or else the end. */
  static int endOfValue(byte[] json, int start, int end) {
    if (start < end && json[start] == '"') {
      return Math.min(end, closingQuote(json, start, end) + 1);
    }
    int depth = 0;
    int at = start;
    while (at < end) {
      byte next = json[at];
      if (depth == 0 && endsValue(next)) {
        return at;
      }
      if (next == '{' || next == '[') {
        depth++;
      } else if (next == '}' || next == ']') {
        depth--;
      }
      at = (next == '"' ? closingQuote(json, at, end) : at) + 1;
    }
    return end;
  }

  /** Whether some bytes stand at a position. */
  static boolean isAt(byte[] part, byte[] json, int at, int end) {
    return part.length <= end - at && Bytes.isAt(part, json, at);
  }

  static boolean endsValue(byte next) {
    return next == ',' || next == '}' || next == ']' || isSpace(next);
  }

  /** The position of the quote that closes a string, or else the end. */
  public static int closingQuote(byte[] text, int opening, int end) {
    int at = quoteOrEscape(text, opening + 1, end);
    while (at < end && text[at] != '"') {
      at = quoteOrEscape(text, at + 2, end);
    }
    return at;
  }

  /** The position of the first quote or backslash, or else the end. */
  static int quoteOrEscape(byte[] text, int start, int end) {
    for (int at = start; at < end; at += Long.BYTES) {
      long word = Bytes.word(text, at);
      long marks = Bytes.markEqual(word, '"') | Bytes.markEqual(word, '\\');
      if (marks != 0) {
        return Math.min(end, at + Bytes.firstMarked(marks));
      }
    }
    return end;
  }

  /** Whether any text starts as an object does, and has a backslash. */
  public static boolean isEscapedObject(byte[] text, int start, int end) {
    return end - start > 2
        && text[start] == '{'
        && text[start + 1] == '"'
        && Bytes.indexOf(text, start, end, '\\') < end;
  }

  public static String unescape(String text) {
    if (text.indexOf('\\') < 0) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    ByteBuilder decoded = new ByteBuilder();
    unescape(bytes, 0, bytes.length, decoded);
    return decoded.toString();
  }

  /** Appends any text with its escapes undone. A backslash that starts none stays. */
  public static void unescape(byte[] json, int start, int end, ByteBuilder text) {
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
    if (!isUnicodeEscape(json, start, end)) {
      byte kind = start + 1 < end ? json[start + 1] : 0;
      if ("ntrbf/\"\\".indexOf(kind) < 0) {
        text.append('\\');
        return start + 1;
      }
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
    while (isUnicodeEscape(json, at, end)) {
      run.append((char) unicodeEscape(json, at));
      at += ESCAPE_LENGTH;
    }
    text.append(run.toString());
    return at;
  }

  public static boolean isUnicodeEscape(byte[] text, int start, int end) {
    return end - start >= ESCAPE_LENGTH
        && text[start] == '\\'
        && text[start + 1] == 'u'
        && HexFormat.isHexDigit(text[start + 2])
        && HexFormat.isHexDigit(text[start + 3])
        && HexFormat.isHexDigit(text[start + 4])
        && HexFormat.isHexDigit(text[start + 5]);
  }

  /** The UTF-16 unit that such an escape stands for. */
  public static int unicodeEscape(byte[] text, int start) {
    int unit = 0;
    for (int digit = start + 2; digit < start + ESCAPE_LENGTH; digit++) {
      unit = unit << 4 | HexFormat.fromHexDigit(text[digit]);
    }
    return unit;
  }

  /** Outside its strings, valid JSON has no other byte so low. */
  private static boolean isSpace(byte value) {
    return value <= ' ';
  }
}
