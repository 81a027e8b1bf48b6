package org.siglake.logql.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.bytes.ByteBuilder;

/** String literals: in double quotes with escapes, or in backticks with none. */
public final class GoStrings {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:([abfnrtv\\\\\"])|x(\\p{XDigit}{2})|([0-3][0-7]{2})|u(\\p{XDigit}{4})|U(00(?:0\\p{XDigit}|10)\\p{XDigit}{4}))");

  private GoStrings() {}

  /** Nothing if the literal has an escape that Go lacks. */
  public static Optional<String> unquote(String literal) {
    String inside = literal.substring(1, literal.length() - 1);
    if (literal.charAt(0) == '`' || inside.indexOf('\\') < 0) {
      return Optional.of(inside);
    }
    // Bytes, since several escapes may spell one character.
    ByteBuilder text = new ByteBuilder();
    Matcher escape = ESCAPE.matcher(inside);
    int at = 0;
    for (int next; (next = inside.indexOf('\\', at)) >= 0; at = escape.end()) {
      if (!escape.region(next, inside.length()).lookingAt()) {
        return Optional.empty();
      }
      append(escape, text.append(inside.substring(at, next)));
    }
    return Optional.of(text.append(inside.substring(at)).toString());
  }

  /** The quote that ends a string in double quotes, or a position past the text if none does. */
  public static int closingQuote(String text, int opening) {
    int at = opening + 1;
    while (at < text.length() && text.charAt(at) != '"') {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return at;
  }

  public static String quote(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new ByteBuilder().appendJsonString(bytes, 0, bytes.length).toString();
  }

  private static void append(Matcher escape, ByteBuilder text) {
    if (escape.group(1) != null) {
      text.append("\007\b\f\n\r\t\013\\\"".charAt("abfnrtv\\\"".indexOf(escape.group(1))));
    } else if (escape.group(2) != null) {
      text.append(Integer.parseInt(escape.group(2), 16));
    } else if (escape.group(3) != null) {
      text.append(Integer.parseInt(escape.group(3), 8));
    } else {
      text.append(Character.toString(Integer.parseInt(escape.group().substring(2), 16)));
    }
  }
}
