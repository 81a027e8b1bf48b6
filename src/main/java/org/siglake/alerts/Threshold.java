package org.siglake.alerts;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;

/** The values that make an alert. */
record Threshold(String operator, double limit) {
  private static final Pattern FORM =
      Pattern.compile("\\s*([<>]=?|==?|!=)?\\s*(-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d{1,2})?)\\s*");

  /** A number alone must be exceeded. */
  static Threshold parse(Object given) {
    Matcher parts = FORM.matcher(given.toString());
    if (!parts.matches()) {
      throw SiglakeException.invalid(
          "\"threshold\" is %s, but must be a number to exceed, or a comparison such as \">= 10\" or \"< 1\".",
          given);
    }
    return new Threshold(
        requireNonNullElse(parts.group(1), ">"), Double.parseDouble(parts.group(2)));
  }

  /** Among counts. */
  boolean isMetOnlyByZero() {
    return isMetBy(0.0) && !isMetBy(1.0) && !isMetBy(2.0);
  }

  boolean isMetBy(@Nullable Double value) {
    return value != null
        && switch (operator) {
          case ">" -> value > limit;
          case ">=" -> value >= limit;
          case "<" -> value < limit;
          case "<=" -> value <= limit;
          case "!=" -> value != limit;
          default -> value == limit;
        };
  }
}
