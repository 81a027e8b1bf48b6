package org.siglake.tokenizer;

import org.siglake.bytes.Bytes;
import org.siglake.json.JsonText;

/**
 * A text is plain if it has no escape sequence of a terminal or of JSON, no mark, nothing to
 * compose, and no Thai, Lao, Khmer or Myanmar letter. Its tokens are then its {@linkplain
 * TokenScanner#literalTokens literal tokens}, which are all that release 0.1 knew.
 */
public final class PlainText {
  private PlainText() {}

  /** Apart, since it takes a look at every character of Unicode. */
  public static final class Expressions {
    /** For RE2: finds something in each text whose tokens are not its literal tokens. */
    public static final String NOT_PLAIN =
        "^\\{\"(?s:.*)\\\\[bfnrtu]|%s|%s|[%s]"
            .formatted(
                EscapeSequences.INVISIBLE,
                EscapeSequences.MOVING,
                CharacterKind.ranges(c -> !CharacterKind.isPlain(c)));

    private Expressions() {}
  }

  /** Whether well-formed UTF-8 is sure to be plain, and so are its strings if it is JSON. */
  public static boolean isPlain(byte[] text, int start, int end) {
    boolean json = JsonText.isEscapedObject(text, start, end);
    int at = start;
    while (at < end) {
      long word = Bytes.word(text, at);
      long marks = Bytes.markUnprintable(word) | Bytes.markEqual(word, '\\');
      at += Bytes.firstMarked(marks);
      if (marks == 0 || at >= end) {
        continue;
      }
      byte next = text[at];
      int width = next < 0 ? width(next) : 1;
      if (next == EscapeSequences.ESCAPE
          || (next == '\\' && json && at + 1 < end && "bfnrtu".indexOf(text[at + 1]) >= 0)
          || (next == '\\' && mayHideSomething(text, at, end))
          || (next < 0 && !CharacterKind.isPlain(codePoint(text, at, width)))) {
        return false;
      }
      at += width;
    }
    return true;
  }

  /** Of a backslash: whether it starts an escape of JSON for what may not be plain. */
  private static boolean mayHideSomething(byte[] text, int start, int end) {
    if (!JsonText.isUnicodeEscape(text, start, end)) {
      return false;
    }
    int unit = JsonText.unicodeEscape(text, start);
    // A backslash, a letter or a digit may be a part of another escape.
    return unit < 0x80
        ? unit == EscapeSequences.ESCAPE || unit == '\\' || Character.isLetterOrDigit(unit)
        : Character.isSurrogate((char) unit) || !CharacterKind.isPlain(unit);
  }

  /** The bytes of a character that is not ASCII, by its first. */
  static int width(byte first) {
    return Integer.numberOfLeadingZeros(~(first << 24));
  }

  static int codePoint(byte[] text, int start, int width) {
    int codePoint = text[start] & (0x7f >> width);
    for (int i = 1; i < width; i++) {
      codePoint = codePoint << 6 | (text[start + i] & 0x3f);
    }
    return codePoint;
  }
}
