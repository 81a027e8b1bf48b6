package org.siglake.client;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;

/** What it takes to show text from a log on a terminal. */
public final class Terminal {
  /** The first and last code point of each block that takes two cells: East Asian text, emoji. */
  private static final int[] WIDE = {
    0x1100, 0x115f, 0x231a, 0x231b, 0x23e9, 0x23ec, 0x23f0, 0x23f0, 0x23f3, 0x23f3, 0x26a1, 0x26a1,
    0x26aa, 0x26ab, 0x26d4, 0x26d4, 0x2705, 0x2705, 0x2728, 0x2728, 0x274c, 0x274c, 0x2753, 0x2755,
    0x2757, 0x2757, 0x2b50, 0x2b50, 0x2e80, 0x303e, 0x3041, 0xa4cf, 0xac00, 0xd7a3, 0xf900, 0xfaff,
    0xfe30, 0xfe6f, 0xff01, 0xff60, 0xffe0, 0xffe6, 0x1f300, 0x1f64f, 0x1f680, 0x1f6ff, 0x1f7e0,
    0x1f7eb, 0x1f900, 0x1faff, 0x20000, 0x3fffd
  };

  private static final int STANDARD_INPUT = 0;
  private static final int STANDARD_ERROR = 2;
  private static final int ZERO_WIDTH_NON_JOINER = 0x200c;
  private static final int ZERO_WIDTH_JOINER = 0x200d;

  private Terminal() {}

  public static boolean isStandardInput() {
    return isTerminal(STANDARD_INPUT);
  }

  public static boolean isStandardError() {
    return isTerminal(STANDARD_ERROR);
  }

  /** {@code System.console()} cannot tell one redirected stream from another. */
  private static boolean isTerminal(int descriptor) {
    try {
      return NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
              .getFunction(Platform.isWindows() ? "_isatty" : "isatty")
              .invokeInt(new Object[] {descriptor})
          != 0;
    } catch (LinkageError e) {
      return false;
    }
  }

  /** Spells out the characters that would move the cursor, reorder the line or stay unseen. */
  static String escape(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c -> {
              switch (c) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> {
                  if (isControl(c)) {
                    shown.append((c <= 0xff ? "\\x%02x" : "\\u%04x").formatted(c));
                  } else {
                    shown.appendCodePoint(c);
                  }
                }
              }
            });
    return shown.toString();
  }

  /** The number of cells that escaped text takes. */
  static int width(String text) {
    return text.codePoints().map(Terminal::width).sum();
  }

  private static int width(int c) {
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT) {
      return 0;
    }
    for (int i = 0; i < WIDE.length && c >= WIDE[i]; i += 2) {
      if (c <= WIDE[i + 1]) {
        return 2;
      }
    }
    return 1;
  }

  private static boolean isControl(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> true;
      // The joiners are part of the spelling of Persian words and of emoji.
      case Character.FORMAT -> c != ZERO_WIDTH_NON_JOINER && c != ZERO_WIDTH_JOINER;
      default -> false;
    };
  }
}
