package org.siglake.tokenizer;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.siglake.bytes.ByteBuilder;

/**
 * Takes a terminal's escape sequences out of a text, also where their escape character is spelt as
 * in JSON. Colours, links and the like leave nothing, as on a screen. One that may move the cursor
 * leaves a space.
 */
public final class EscapeSequences {
  public static final char ESCAPE = 0x1b;

  /** How JSON spells {@link #ESCAPE}, but for the last digit, which has two cases. */
  public static final String JSON_STEM = "\\u001";

  /** As a regular expression, what starts a sequence. */
  public static final String START = "(?:\\x1b|\\\\u001[bB])";

  /** As a regular expression, a sequence that leaves nothing. */
  public static final String INVISIBLE =
      START + "(?:\\[[0-?]*[mK]|\\([0-9A-Z])|\\x1b\\][^\\x07\\x1b\"]*(?:\\x07|\\x1b\\\\)";

  /** As a regular expression, a sequence that leaves a space, unless it is {@link #INVISIBLE}. */
  public static final String MOVING = START + "\\[[0-?]*[A-Za-z]";

  private static final byte BELL = 0x07;

  private EscapeSequences() {}

  public static String strip(String text) {
    if (text.indexOf(ESCAPE) < 0 && !text.contains(JSON_STEM)) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    ByteBuilder visible = new ByteBuilder();
    strip(bytes, 0, bytes.length, visible);
    return new String(visible.array(), 0, visible.length(), UTF_8);
  }

  /** Appends what is left of UTF-8 text. */
  public static void strip(byte[] text, int start, int end, ByteBuilder visible) {
    int kept = start;
    int at = start;
    while (at < end) {
      int body = afterEscape(text, at, end);
      int next = body == at || body == end ? -1 : endOfSequence(text, at, body, end);
      if (next < 0) {
        at++;
        continue;
      }
      visible.append(text, kept, at);
      if (text[body] == '[' && text[next - 1] != 'm' && text[next - 1] != 'K') {
        visible.append(' ');
      }
      at = next;
      kept = next;
    }
    visible.append(text, kept, end);
  }

  /** The position after an escape character in either spelling, or the same if none is there. */
  private static int afterEscape(byte[] text, int at, int end) {
    if (text[at] == ESCAPE) {
      return at + 1;
    }
    int last = at + JSON_STEM.length();
    if (text[at] != '\\' || last >= end || (text[last] != 'b' && text[last] != 'B')) {
      return at;
    }
    return JSON_STEM.equals(new String(text, at, JSON_STEM.length(), UTF_8)) ? last + 1 : at;
  }

  /** Negative if the sequence is unknown or unfinished. */
  private static int endOfSequence(byte[] text, int start, int body, int end) {
    int at = body + 1;
    if (text[body] == '[') {
      while (at < end && isBetween(text[at], '0', '?')) {
        at++;
      }
      return at < end && isBetween(text[at] | 0x20, 'a', 'z') ? at + 1 : -1;
    }
    if (text[body] == '(' && at < end) {
      return isBetween(text[at], '0', '9') || isBetween(text[at], 'A', 'Z') ? at + 1 : -1;
    }
    return text[body] == ']' && text[start] == ESCAPE ? endOfCommand(text, at, end) : -1;
  }

  /** A quote gives up, so that no sequence reaches from one string of JSON into another. */
  private static int endOfCommand(byte[] text, int start, int end) {
    for (int at = start; at < end && text[at] != '"'; at++) {
      if (text[at] == BELL) {
        return at + 1;
      }
      if (text[at] == ESCAPE) {
        return at + 1 < end && text[at + 1] == '\\' ? at + 2 : -1;
      }
    }
    return -1;
  }

  private static boolean isBetween(int value, char first, char last) {
    return first <= value && value <= last;
  }
}
