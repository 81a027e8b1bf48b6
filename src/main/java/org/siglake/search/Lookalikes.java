package org.siglake.search;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Knows the syntax of other languages that is text here. Such text is searched for, since a pasted
 * line may have it, and the context hears that it may have been meant otherwise.
 */
record Lookalikes(SearchText text, SearchContext context) {
  private static final Pattern LIST =
      Pattern.compile("([\\w.@-]++)\\s++(?i:(?:not\\s++)?in)\\s*+[(\\[]");
  private static final Pattern SELECTOR = Pattern.compile("\\{\\s*+\\w++\\s*+(?:=~?|![=~])\\s*+\"");

  private static final Pattern COMPARED_NAME =
      Pattern.compile("[\\p{L}_@][\\w.@-]*+([<>]=?-?\\d++)");
  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d");
  private static final Pattern COMMA =
      Pattern.compile("(?:[^\\s(),\"]++|" + ValueReader.QUOTED + ")?,");
  private static final Pattern WORD_AFTER =
      Pattern.compile("\\s++(?!(?i:and|or|not)\\b)\\p{L}++(?![^\\s)])(?!\\s*+[:=<>!])");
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

  /** Of the term that comes next, which names no field. */
  void inText() {
    Matcher list = text.peek(LIST);
    if (list != null && context.hasField(list.group(1))) {
      context.doubt("there is no IN. Write %s:(a OR b).".formatted(list.group(1)));
    }
    if (text.sees(SELECTOR)) {
      context.doubt("braces choose no stream. Write field:=value.");
    }
  }

  /** By its words alone, {@code status>=500} would find "status 500", and pass for an answer. */
  Optional<ValueTest> comparison() {
    return Optional.ofNullable(text.peek(COMPARED_NAME))
        .map(name -> new ValueTest.Contains(name.group(1)));
  }

  /** Of whatever comes next within a field's brackets. */
  void inBrackets() {
    if (text.sees(NEGATIVE_NUMBER)) {
      context.doubt("a - before a number may be its sign. Write NOT, or put the number in quotes.");
    }
  }

  void refuseCommas(@Nullable String field) {
    if (text.sees(COMMA) && field != null && context.hasField(field)) {
      throw text.error(text.at(), "values are not parted by commas, but as in status:(404 OR 500)");
    }
  }

  /** Of what follows the word in {@code name = word}. */
  void afterWord(@Nullable String field) {
    if (text.sees(WORD_AFTER)) {
      context.doubt(
          "only the first word belongs to %s. Put a value of several words in quotes."
              .formatted(field));
    }
  }

  /** Of a field's value that has no quotes. */
  void inValue(String value) {
    VALUES.forEach(
        (pattern, problem) -> {
          if (pattern.matcher(value).matches()) {
            context.doubt(problem.formatted(value));
          }
        });
  }
}
