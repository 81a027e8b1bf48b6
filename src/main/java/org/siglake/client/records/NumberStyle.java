package org.siglake.client.records;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a file writes 1234.5: with a decimal point or with a decimal comma. */
public enum NumberStyle {
  POINT('.', ','),
  COMMA(',', '.');

  private static final int MAX_LENGTH = 100;
  private static final Pattern ADDRESS = Pattern.compile("\\d+(\\.\\d+){3}");
  private static final Pattern FULL_WIDTH = Pattern.compile("[\uff0c-\uff19]+");
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

  private final Pattern pattern;

  NumberStyle(char decimal, char thousands) {
    this.pattern =
        Pattern.compile(
            ("(?<sign>[-\u2212])?(?<whole>0|[1-9]\\d*+|[1-9]\\d{0,2}(?:[%s '\u2019\u00a0\u202f]\\d{3})++)"
                    + "(?:[%s](?<fraction>\\d++))?(?<exponent>[eE][+-]?\\d{1,2})?")
                .formatted(thousands, decimal));
  }

  /** The number as JSON writes it, or null if the text is none in this style. */
  @Nullable String toJson(String text) {
    if (text.isEmpty() || text.length() > MAX_LENGTH || Character.isLetter(text.charAt(0))) {
      return null;
    }
    if (text.charAt(0) != '0' && DIGITS.matchesAllOf(text)) {
      return text;
    }
    // For the full-width digits that East Asian keyboards type.
    String narrow =
        FULL_WIDTH.matcher(text).matches()
            ? Normalizer.normalize(text, Normalizer.Form.NFKC)
            : text;
    Matcher number = pattern.matcher(narrow);
    if (!number.matches() || ADDRESS.matcher(text).matches()) {
      return null;
    }
    return (number.group("sign") == null ? "" : "-")
        + DIGITS.retainFrom(number.group("whole"))
        + (number.group("fraction") == null ? "" : "." + number.group("fraction"))
        + requireNonNullElse(number.group("exponent"), "");
  }
}
