package org.siglake.ingest;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.List;
import java.util.Locale;
import org.siglake.errors.SiglakeException;

/** One rule of {@code --redact}. A rule may spell out a secret, so no message quotes it. */
public sealed interface RedactRule {
  /** Removes each field whose dotted path ends in these names, in which {@code *} is any text. */
  record Drop(List<String> names) implements RedactRule {}

  /** Hides what a pattern matches. RE2 never backtracks, so no text can make a match run away. */
  record Mask(Pattern pattern) implements RedactRule {}

  static RedactRule parse(String rule) {
    String[] parts = rule.split(":", 2);
    if (parts.length == 2 && parts[0].strip().equals("drop")) {
      return drop(parts[1].strip());
    }
    if (parts.length == 2 && parts[0].strip().equals("mask")) {
      return mask(parts[1]);
    }
    throw SiglakeException.invalid("a rule is drop:FIELD or mask:PATTERN");
  }

  private static Drop drop(String field) {
    List<String> names = List.of(field.toLowerCase(Locale.ROOT).split("\\.", -1));
    // A list of fields would be one name that nothing has, and would drop nothing.
    if (names.contains("") || field.matches("(?s).*(,|\\s(drop|mask):).*")) {
      throw SiglakeException.invalid(
          "drop: takes one field, such as password or user.token. Give --redact once for each");
    }
    return new Drop(names);
  }

  private static Mask mask(String pattern) {
    if (pattern.isBlank()) {
      throw SiglakeException.invalid("mask: takes a regular expression");
    }
    try {
      return new Mask(Pattern.compile(pattern));
    } catch (PatternSyntaxException e) {
      throw SiglakeException.invalid(
          "mask: takes RE2's syntax, which has no look-around or back-reference (%s)",
          e.getDescription());
    }
  }
}
