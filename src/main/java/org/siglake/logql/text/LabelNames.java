package org.siglake.logql.text;

import com.google.common.base.CharMatcher;

/** The names of labels: ASCII letters, digits and underscores, with no digit first. */
public final class LabelNames {
  public static final String SERVICE = "service_name";
  public static final String LEVEL = "detected_level";
  public static final String ERROR = "__error__";
  public static final String ERROR_DETAILS = "__error_details__";

  /** Ends the name of a label that has lost its own to another. */
  public static final String EXTRACTED = "_extracted";

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher ALLOWED =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(DIGIT)
          .or(CharMatcher.is('_'))
          .precomputed();

  private LabelNames() {}

  public static boolean isValid(String name) {
    return !name.isEmpty() && !DIGIT.matches(name.charAt(0)) && ALLOWED.matchesAllOf(name);
  }

  public static boolean isError(String name) {
    return name.equals(ERROR) || name.equals(ERROR_DETAILS);
  }

  /** The name that a label would have had if it had been free. */
  public static String original(String name) {
    return name.endsWith(EXTRACTED) ? name.substring(0, name.length() - EXTRACTED.length()) : name;
  }

  /** The label for a key, which is empty only if the key is blank. */
  public static String of(String key) {
    if (isValid(key)) {
      return key;
    }
    StringBuilder name = new StringBuilder();
    key.strip()
        .codePoints()
        .forEach(c -> name.append(c < 128 && ALLOWED.matches((char) c) ? (char) c : '_'));
    return name.isEmpty() || !DIGIT.matches(name.charAt(0)) ? name.toString() : "_" + name;
  }
}
