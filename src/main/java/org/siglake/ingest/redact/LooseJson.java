package org.siglake.ingest.redact;

/**
 * Finds the parts of JSON in a text that may be cut short, or may not be JSON at all. Whatever is
 * left open ends with the text.
 */
final class LooseJson {
  private LooseJson() {}

  /** Where the quote is that closes a string, from a place within it. */
  static int closingQuote(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) != '"') {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(at, text.length());
  }

  /** The position just past the value that starts here. */
  static int valueEnd(String text, int start) {
    if ("\"{[".indexOf(charAt(text, start)) < 0) {
      return wordEnd(text, start);
    }
    int depth = 0;
    int at = start;
    do {
      switch (text.charAt(at)) {
        case '"' -> at = closingQuote(text, at + 1);
        case '{', '[' -> depth++;
        case '}', ']' -> depth--;
        default -> {}
      }
      at++;
    } while (depth > 0 && at < text.length());
    return Math.min(at, text.length());
  }

  static int wordEnd(String text, int start) {
    int at = start;
    while (at < text.length() && ",}] \t\r\n".indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return at;
  }

  static int skipSpace(String text, int start) {
    int at = Math.min(start, text.length());
    while (Character.isWhitespace(charAt(text, at))) {
      at++;
    }
    return at;
  }

  /** Zero past the end. */
  static char charAt(String text, int at) {
    return at < text.length() ? text.charAt(at) : 0;
  }
}
