package org.siglake.mapping.sender;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.stream.Stream;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;
import org.siglake.json.JsonText;
import org.siglake.json.PathTable;

/** Reads levels out of UTF-8 text that has no colour codes. */
final class LevelParser {
  static final int NO_NUMBER = -1;

  private static final int LAST_SYSLOG_PRIORITY = 191;

  /** Fewer than a level's spellings, since "notice" or "fine" in a sentence says nothing. */
  private static final byte[][] WORDS =
      Stream.of("trace", "debug", "info", "warn", "warning", "err", "error", "critical", "fatal")
          .map(word -> word.getBytes(US_ASCII))
          .toArray(byte[][]::new);

  // Not "/", "." or "-", so that /api/error, error.log and debug-pod are no levels.
  private static final boolean[] BEFORE_WORD = anyOf(" \t\r\n[({<|\"=");
  private static final boolean[] AFTER_WORD = anyOf(" \t\r\n[](){}>|\"=:;,!");

  /** The first three letters of each of the words, in a table where none shares a slot. */
  private static final int[] BEGINNINGS = new int[256];

  static {
    for (byte[] word : WORDS) {
      int letters = word[0] << 16 | word[1] << 8 | word[2];
      BEGINNINGS[slot(letters)] = letters;
    }
  }

  private LevelParser() {}

  /** The level that a whole value names. It may have a step, as in ERROR2 or INFO+4. */
  static Level ofName(ByteBuilder value) {
    return ofName(value.array(), 0, value.length());
  }

  private static Level ofName(byte[] text, int from, int to) {
    int start = skipPadding(text, from, to);
    int end = endOfLetters(text, start, to);
    int rest = end < to && (text[end] == '+' || text[end] == '-') ? end + 1 : end;
    boolean whole = end > start && skipPadding(text, endOfDigits(text, rest, to), to) == to;
    return whole ? Level.named(text, start, end) : Level.UNKNOWN;
  }

  /** The small whole number that a value is, or {@link #NO_NUMBER}. */
  static int number(ByteBuilder value) {
    byte[] text = value.array();
    int end = value.length();
    // Some shippers write 30 as 30.0.
    boolean fraction = end > 2 && text[end - 2] == '.' && text[end - 1] == '0';
    return number(text, 0, fraction ? end - 2 : end);
  }

  /** The level in the {@code <11>} that begins a line of syslog. */
  static Level ofPriority(ByteBuilder line) {
    byte[] text = line.array();
    if (line.isEmpty() || text[0] != '<') {
      return Level.UNKNOWN;
    }
    int end = endOfDigits(text, 1, line.length());
    int priority = end < line.length() && text[end] == '>' ? number(text, 1, end) : NO_NUMBER;
    return priority > LAST_SYSLOG_PRIORITY ? Level.UNKNOWN : Level.ofSyslog(priority % 8);
  }

  /** The level in the {@code E0314 09:} that begins a line of Kubernetes' klog. */
  static Level ofKlog(ByteBuilder line) {
    byte[] text = line.array();
    if (line.length() < 9 || text[5] != ' ' || text[8] != ':' || endOfDigits(text, 1, 5) < 5) {
      return Level.UNKNOWN;
    }
    return switch (text[0]) {
      case 'I' -> Level.INFO;
      case 'W' -> Level.WARN;
      case 'E' -> Level.ERROR;
      case 'F' -> Level.FATAL;
      default -> Level.UNKNOWN;
    };
  }

  /**
   * The level that a pair of logfmt names. Numbers do not count, as in "battery level=40".
   *
   * @param ranks for each path, a lower number if it comes first, or the highest if it has no level
   */
  static Level ofPairs(ByteBuilder line, PathTable paths, int[] ranks) {
    byte[] text = line.array();
    int end = line.length();
    Level found = Level.UNKNOWN;
    int best = Integer.MAX_VALUE;
    int at = 0;
    for (int equals; (equals = Bytes.indexOf(text, at, end, '=')) < end - 1; ) {
      int key = equals;
      while (key > at && !isSpace(text[key - 1])) {
        key--;
      }
      boolean quoted = text[equals + 1] == '"';
      at = quoted ? JsonText.closingQuote(text, equals + 1, end) : endOfBare(text, equals, end);
      int path = paths.step(PathTable.ROOT, text, key, equals);
      if (path != PathTable.NONE && ranks[path] < best) {
        Level level = ofName(text, equals + (quoted ? 2 : 1), at);
        if (level != Level.UNKNOWN) {
          found = level;
          best = ranks[path];
        }
      }
    }
    return found;
  }

  /** The level of the first word that is one. */
  static Level ofWords(ByteBuilder line) {
    byte[] text = line.array();
    int end = line.length();
    int window = 0;
    for (int at = 0; at < end; at++) {
      // One test for each byte, which seldom holds, costs less than finding where words begin.
      window = (window << Byte.SIZE | (text[at] & 0xff) | 0x20) & 0xffffff;
      if (BEGINNINGS[slot(window)] == window && startsWord(text, at - 2)) {
        int wordEnd = endOfLetters(text, at, end);
        if (endsWord(text, wordEnd, end) && isLevelWord(text, at - 2, wordEnd)) {
          return Level.named(text, at - 2, wordEnd);
        }
      }
    }
    return Level.UNKNOWN;
  }

  private static boolean startsWord(byte[] text, int at) {
    return at == 0 || BEFORE_WORD[text[at - 1] & 0xff];
  }

  private static boolean isLevelWord(byte[] text, int start, int end) {
    for (byte[] word : WORDS) {
      if (Level.spells(word, text, start, end)) {
        return true;
      }
    }
    return false;
  }

  private static boolean endsWord(byte[] text, int at, int end) {
    return at == end
        || AFTER_WORD[text[at] & 0xff]
        || (text[at] == '.' && (at + 1 == end || isSpace(text[at + 1])));
  }

  private static int number(byte[] text, int start, int end) {
    if (start == end || end - start > 3 || endOfDigits(text, start, end) < end) {
      return NO_NUMBER;
    }
    int number = 0;
    for (int at = start; at < end; at++) {
      number = number * 10 + text[at] - '0';
    }
    return number;
  }

  private static int skipPadding(byte[] text, int from, int to) {
    int at = from;
    while (at < to && isSpace(text[at])) {
      at++;
    }
    return at;
  }

  private static int slot(int letters) {
    return (letters * 0x9e3779b1) >>> 24;
  }

  private static int endOfLetters(byte[] text, int from, int to) {
    int at = from;
    while (at < to && (text[at] | 0x20) >= 'a' && (text[at] | 0x20) <= 'z') {
      at++;
    }
    return at;
  }

  private static int endOfDigits(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at;
  }

  private static int endOfBare(byte[] text, int from, int to) {
    int at = from;
    while (at < to && !isSpace(text[at])) {
      at++;
    }
    return at;
  }

  private static boolean isSpace(byte value) {
    return value == ' ' || (value >= '\t' && value <= '\r');
  }

  private static boolean[] anyOf(String characters) {
    boolean[] set = new boolean[256];
    characters.chars().forEach(character -> set[character] = true);
    return set;
  }
}
