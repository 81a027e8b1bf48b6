package org.siglake.client;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import org.jline.utils.WCWidth;

/** What it takes to show text from a log on a terminal. */
public final class Terminal {
  private static final int STANDARD_INPUT = 0;
  private static final int STANDARD_OUTPUT = 1;
  private static final int STANDARD_ERROR = 2;
  private static final int ZERO_WIDTH_NON_JOINER = 0x200c;
  private static final int ZERO_WIDTH_JOINER = 0x200d;

  private Terminal() {}

  public static boolean isStandardInput() {
    return isTerminal(STANDARD_INPUT);
  }

  public static boolean isStandardOutput() {
    return isTerminal(STANDARD_OUTPUT);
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
  public static String escape(String text) {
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
    return text.codePoints().map(WCWidth::wcwidth).sum();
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
