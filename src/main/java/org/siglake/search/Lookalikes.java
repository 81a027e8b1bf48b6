package org.siglake.search;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Knows the syntax of other languages that is text here. Such text is searched for, since a pasted
 * line may have it, and the context hears that it may have been meant otherwise.
 */
final class Lookalikes {
  private static final Pattern LIST =
      Pattern.compile("([\\w.@-]++)\\s++(?i:(?:not\\s++)?in)\\s*+[(\\[]");
  private static final Pattern SELECTOR = Pattern.compile("\\{\\s*+\\w++\\s*+(?:=~?|![=~])\\s*+\"");

  private static final Map<Pattern, String> VALUES =
      Map.of(
          Pattern.compile("[^,]++(?:,[^,]*+)++"),
          "\"%s\" is one value. For any of several, write field:(a OR b), and else quote it.",
          Pattern.compile("(?i)\\dxx"),
          "\"%s\" is no pattern. Write a range such as [500 TO 599], and else quote it.",
          Pattern.compile("not"),
          "\"%s\" is the field's value. To exclude one, write -field:value, and else quote it.",
          Pattern.compile("[<>].*"),
          "\"%s\" is the field's value. The comparisons are >= and <=. For the text, quote it.");

  private Lookalikes() {}

  /** Of the term that comes next, which names no field. */
  static void inText(SearchText text, SearchContext context) {
    Matcher list = text.peek(LIST);
    if (list != null && context.hasField(list.group(1))) {
      context.doubt("there is no IN. Write %s:(a OR b).".formatted(list.group(1)));
    }
    if (text.sees(SELECTOR)) {
      context.doubt("braces choose no stream. Write field:=value.");
    }
  }

  /** Of a field's value that has no quotes. */
  static void inValue(String value, SearchContext context) {
    VALUES.forEach(
        (pattern, problem) -> {
          if (pattern.matcher(value).matches()) {
            context.doubt(problem.formatted(value));
          }
        });
  }
}
