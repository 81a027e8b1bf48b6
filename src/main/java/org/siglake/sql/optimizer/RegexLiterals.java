package org.siglake.sql.optimizer;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the runs of plain characters that every match of one of RE2's regular expressions has.
 * Whatever else the expression has counts as any text. Not thread-safe.
 */
final class RegexLiterals {
  static final String ANY_CASE = "(?i)";

  private static final int MAX_CHOICES = 16;

  /** What is not understood: quoting, flags, a character by its code or name, and a byte. */
  private static final Pattern UNUSUAL = Pattern.compile("\\\\[QxpPC0-9]|\\(\\?(?![:<]|P<)");

  private static final Pattern REPEAT = Pattern.compile("[*?]|\\{[0-9]+(,[0-9]*)?}");

  private final String expression;
  private final boolean anyCase;
  private final List<List<String>> choices = new ArrayList<>();
  private final List<String> pieces = Lists.newArrayList("");
  private final StringBuilder piece = new StringBuilder();
  private int at;

  private RegexLiterals(String expression, boolean anyCase) {
    this.expression = expression;
    this.anyCase = anyCase;
  }

  /**
   * For each of the outermost alternatives, its pieces as {@link TextConditions#hasPieces} takes
   * them.
   */
  static Optional<List<List<String>>> of(String expression) {
    boolean anyCase = expression.startsWith(ANY_CASE);
    String rest = anyCase ? expression.substring(ANY_CASE.length()) : expression;
    return UNUSUAL.matcher(rest).find()
        ? Optional.empty()
        : Optional.of(new RegexLiterals(rest, anyCase).read())
            .filter(choices -> choices.size() <= MAX_CHOICES);
  }

  private List<List<String>> read() {
    while (at < expression.length()) {
      int next = expression.codePointAt(at);
      Matcher repeat = REPEAT.matcher(expression).region(at, expression.length());
      if (repeat.lookingAt()) {
        // What it repeats may be absent.
        piece.setLength(piece.isEmpty() ? 0 : piece.offsetByCodePoints(piece.length(), -1));
        skipTo(repeat.end());
        continue;
      }
      switch (next) {
        case '|' -> endChoice();
        case '(' -> skipTo(endOfGroup(at));
        case '[' -> skipTo(endOfClass(at));
        case '.', '^', '$', '+' -> skipTo(at + 1);
        case '\\' -> escape();
        default -> literal(next, at + Character.charCount(next));
      }
    }
    endChoice();
    return choices;
  }

  private void escape() {
    int escaped = charAt(at + 1);
    if (escaped > 0 && escaped < 0x80 && !Character.isLetterOrDigit(escaped)) {
      literal(escaped, at + 2);
    } else {
      skipTo(at + 2);
    }
  }

  private void literal(int character, int end) {
    // RE2 takes a long s for an s, and beyond ASCII its idea of case may not be the tokenizer's.
    if (anyCase && (character >= 0x80 || Character.toLowerCase(character) == 's')) {
      skipTo(end);
    } else {
      piece.appendCodePoint(character);
      at = end;
    }
  }

  private void skipTo(int end) {
    if (!piece.isEmpty()) {
      pieces.add(piece.toString());
      piece.setLength(0);
    }
    at = end;
  }

  private void endChoice() {
    skipTo(at + 1);
    pieces.add("");
    choices.add(List.copyOf(pieces));
    pieces.subList(1, pieces.size()).clear();
  }

  private int endOfGroup(int start) {
    int end = start;
    int depth = 0;
    do {
      int next = charAt(end);
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
      end = next == '[' ? endOfClass(end) : end + (next == '\\' ? 2 : 1);
    } while (depth > 0 && end < expression.length());
    return end;
  }

  /** A bracket that comes first does not close it, nor does that of a name such as [:digit:]. */
  private int endOfClass(int start) {
    int end = charAt(start + 1) == '^' ? start + 2 : start + 1;
    do {
      int name = expression.startsWith("[:", end) ? expression.indexOf(":]", end + 2) : -1;
      end = name >= 0 ? name + 2 : end + (charAt(end) == '\\' ? 2 : 1);
    } while (end < expression.length() && charAt(end) != ']');
    return end + 1;
  }

  private int charAt(int position) {
    return position < expression.length() ? expression.charAt(position) : -1;
  }
}
