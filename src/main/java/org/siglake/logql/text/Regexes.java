package org.siglake.logql.text;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.siglake.errors.SiglakeException;

/**
 * Compiles a caller's regular expressions. RE2 never backtracks, so no line can hold a query up.
 */
public final class Regexes {
  private static final int MAX_REPEATS = 1000;
  private static final int MAX_DEPTH = 100;
  private static final int MAX_STEPS = 70_000;

  /** A branch or a bracket takes a frame of the stack when a line is matched. */
  private static final int STEPS_OF_A_BRANCH = 32;

  /** An escape, a class, a bracket, a counted repetition, or any other character. */
  private static final Pattern PIECE =
      Pattern.compile(
          "(?s)\\\\.|\\[\\^?\\]?(?:\\[:\\w+:\\]|\\\\.|[^\\]])*\\]|\\{(\\d{1,9})(?:,(\\d{0,9}))?\\}|.");

  private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\$|(\\w+)|\\{(\\w+)\\})");

  private Regexes() {}

  public static Pattern compile(String regex) {
    requireSmall(regex);
    try {
      return Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw SiglakeException.invalid(
          "The regular expression %s is not valid: %s.",
          GoStrings.quote(regex), e.getDescription());
    }
  }

  /** For a whole value, whose line breaks are characters like any other. */
  public static Pattern anchored(String regex) {
    // By itself first, or "a)|(b" would break out of the anchors.
    return compile("(?s)^(?:" + compile(regex).pattern() + ")$");
  }

  /** Replaces {@code $1}, {@code $name} and {@code ${name}} by the groups of a match. */
  public static String expand(String template, Matcher match) {
    StringBuilder text = new StringBuilder();
    Matcher reference = REFERENCE.matcher(template);
    int at = 0;
    for (; reference.find(); at = reference.end()) {
      String name =
          requireNonNullElse(reference.group(1), requireNonNullElse(reference.group(2), ""));
      text.append(template, at, reference.start())
          .append(name.isEmpty() ? "$" : group(name, match));
    }
    return text.append(template, at, template.length()).toString();
  }

  private static String group(String name, Matcher match) {
    Integer number =
        requireNonNullElse(
            Ints.tryParse(name), match.pattern().namedGroups().getOrDefault(name, -1));
    return number < 0 || number > match.groupCount()
        ? ""
        : requireNonNullElse(match.group(number), "");
  }

  /** The library writes repetitions out, and follows brackets by recursion, with no limit. */
  private static void requireSmall(String regex) {
    Deque<Long> outer = new ArrayDeque<>();
    long steps = 0;
    long last = 0;
    for (Matcher piece = PIECE.matcher(regex); piece.find(); ) {
      if (piece.group(1) != null) {
        String most = Strings.isNullOrEmpty(piece.group(2)) ? piece.group(1) : piece.group(2);
        long times = Longs.constrainToRange(Long.parseLong(most), 1, MAX_REPEATS);
        long each = last + (piece.group(2) == null ? 0 : STEPS_OF_A_BRANCH);
        steps += each * times - last;
        last = each * times;
      } else if (piece.group().equals("(")) {
        outer.push(steps);
        steps += STEPS_OF_A_BRANCH;
      } else {
        long start = piece.group().equals(")") && !outer.isEmpty() ? outer.pop() : steps;
        steps += "|?*)".contains(piece.group()) ? STEPS_OF_A_BRANCH : 1;
        last = steps - start;
      }
      if (steps > MAX_STEPS || outer.size() > MAX_DEPTH) {
        throw SiglakeException.invalid(
            "A regular expression is too large: with its repetitions written out it may have %d characters, of which each of | ? * ( ) counts as %d, in %d levels of brackets.",
            MAX_STEPS, STEPS_OF_A_BRANCH, MAX_DEPTH);
      }
    }
  }
}
