package org.siglake.search;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.search.ValueTest.Bound;
import org.siglake.search.ValueTest.Range;
import org.siglake.tokenizer.Tokenizer;

/** Reads what a term looks for: a word, a phrase, a pattern or a range. */
record ValueReader(SearchText text, SearchContext context, Lookalikes lookalikes) {
  /** A backslash before anything else is itself, as in a path of Windows. */
  static final String ESCAPE = "\\\\[-+&|!(){}\\[\\]^\"~*?:/\\\\ =<>]";

  static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\(?s:.))*+)\"";

  private static final Pattern ESCAPED = Pattern.compile(ESCAPE);
  private static final Pattern QUOTE = Pattern.compile("\"");
  private static final Pattern DOUBLE_QUOTED = Pattern.compile(QUOTED + "(\\*?)");
  private static final Pattern SINGLE_QUOTED = Pattern.compile("'([^']*+)'()(?![^\\s)])");

  /** As a word processor or a chat leaves them. */
  private static final Pattern CURLY_QUOTED = Pattern.compile("“([^“”]++)”(\\*?)(?![^\\s)])");

  private static final Pattern WORD = Pattern.compile("(?:" + ESCAPE + "|[^\\s()]|\\(\\))++");

  /** Ends where another term begins without a space, as in {@code a:1&&b:2}. */
  private static final Pattern FIELD_WORD =
      Pattern.compile(
          "(?:" + ESCAPE + "|(?!(?:&&|\\|\\|)(?:[!(]|[\\w.@]{1,100}[:=<>!]))[^\\s()]|\\(\\))++");

  /** The rest of a time that has a space after its date. */
  private static final Pattern CLOCK =
      Pattern.compile("(?<=\\d{4}-\\d\\d-\\d\\d) \\d\\d?:\\d\\d[^\\s\\]}()]*+");

  private static final String BOUND = "(?:" + QUOTED + "|([^\\s\\]}()]++(?:" + CLOCK + ")?))";
  private static final Pattern RANGE =
      Pattern.compile("([\\[{])\\s*+" + BOUND + "\\s++(?i:TO)\\s++" + BOUND + "\\s*+([\\]}])");
  private static final Pattern RANGE_START =
      Pattern.compile("[\\[{]\\s*+\\S{1,100}+\\s++TO(?![^\\s\\]}])");
  private static final Pattern STAR = Pattern.compile(ESCAPE + "|(\\*)");

  private static final Pattern WEIGHT = Pattern.compile("[~^][\\d.]*+(?![^\\s)])");
  private static final Pattern WEIGHTED_WORD =
      Pattern.compile("[\\p{L}\\p{N}_]++(?:~|[~^][\\d.]++)");
  private static final Pattern ONE_CHARACTER =
      Pattern.compile("[\\p{L}\\p{N}*]++\\?++[\\p{L}\\p{N}*]++");
  private static final Pattern REGULAR_EXPRESSION =
      Pattern.compile("~[\"'`]|/(?=[^\\s/]*?(?:\\.[*+]|[\\[|]|\\\\[dws]))[^\\s/]++/(?![^\\s)])");
  private static final Pattern LAST_CHARACTERS = Pattern.compile("[\\p{L}\\p{N}]++\\?++");
  private static final Pattern NEXT_TERM = Pattern.compile("\\s++[^\\s)]");
  private static final Pattern STAR_AT_THE_END = Pattern.compile("(?s).*[\\p{L}\\p{N}]\\*");
  private static final Pattern DOTTED_RANGE = Pattern.compile("\\d++\\.\\.\\d++");

  static String unquote(String quoted) {
    return quoted.replaceAll("\\\\([\"\\\\])", "$1");
  }

  static String unescape(String word) {
    return ESCAPED
        .matcher(word)
        .replaceAll(found -> Matcher.quoteReplacement(found.group().substring(1)));
  }

  /** A term that names no field. Punctuation on its own is looked for as it is. */
  ValueTest inText() {
    int start = text.at();
    if (text.sees(RANGE_START)) {
      throw text.error(start, "a range needs a field, as in status:[500 TO 599]");
    }
    Value value = value(WORD, /* singleQuotes= */ false);
    boolean everything = value.text().isEmpty() && value.prefix();
    if (!everything && Tokenizer.DEFAULT.tokens(value.text()).isEmpty()) {
      String symbols = value.text() + (value.prefix() ? "*" : "");
      return new ValueTest.Contains(symbols.isEmpty() ? text.since(start) : symbols);
    }
    return words(value);
  }

  /** What follows a field and its operator, which is ":", "=" or a comparison. */
  ValueTest inField(String operator) {
    if (operator.equals(":") || operator.equals("=")) {
      Optional<ValueTest> range = range();
      if (range.isPresent()) {
        return range.get();
      }
    }
    int start = text.at();
    Value value = value(FIELD_WORD, /* singleQuotes= */ true);
    if (!value.quoted()) {
      checkBare(text.since(start), start);
    }
    if (value.prefix() && value.text().contains("*")) {
      throw text.error(start, "a value cannot have both a wildcard and a star that is text");
    }
    if (operator.equals(":")) {
      if (value.quoted() && Network.parse(value.text()).isPresent()) {
        context.assume(
            "\"%1$s\" may be a network or a text. Write field:%1$s, or field:=\"%1$s\" for the text."
                .formatted(value.text()));
      }
      return words(value);
    }
    if (operator.equals("=")) {
      return whole(value);
    }
    if (value.prefix() || value.wildcard()) {
      throw text.error(start, "a comparison takes no star");
    }
    Matcher clock = text.take(CLOCK);
    Bound bound =
        new Bound(value.text() + (clock == null ? "" : clock.group()), operator.endsWith("="));
    return within(operator.startsWith(">") ? new Range(bound, null) : new Range(null, bound));
  }

  private void checkBare(String value, int start) {
    if (DOTTED_RANGE.matcher(value).matches()) {
      throw text.error(start, "a range is written as in [500 TO 599]");
    }
    if (LAST_CHARACTERS.matcher(value).matches()) {
      throw text.error(start, "the only wildcard is *");
    }
    if (value.equals("NOT") && text.sees(NEXT_TERM)) {
      throw text.error(start, "NOT goes before the field, as in NOT status:500");
    }
    lookalikes.inValue(value);
  }

  /** The name after {@code _exists_}. */
  String name() {
    int start = text.at();
    Value value = value(FIELD_WORD, /* singleQuotes= */ true);
    if (value.prefix() || value.wildcard()) {
      throw text.error(start, "the name of a field takes no star");
    }
    return value.text();
  }

  /**
   * A value as it was typed.
   *
   * @param prefix whether it had one star, at its end, which the text lacks
   * @param wildcard whether it has other stars, which are all in the text
   */
  private record Value(String text, boolean quoted, boolean prefix, boolean wildcard) {}

  private static ValueTest words(Value value) {
    if (value.prefix()) {
      return value.text().isEmpty() ? new ValueTest.Exists() : new ValueTest.Prefix(value.text());
    }
    if (value.wildcard()) {
      return new ValueTest.Wildcard(value.text());
    }
    return Network.parse(value.text())
        .<ValueTest>map(ValueTest.InNetwork::new)
        .orElse(
            value.quoted() ? new ValueTest.Phrase(value.text()) : new ValueTest.Word(value.text()));
  }

  private static ValueTest whole(Value value) {
    if (value.prefix()) {
      return value.text().isEmpty()
          ? new ValueTest.Exists()
          : new ValueTest.Like(value.text() + "*");
    }
    if (value.wildcard()) {
      return new ValueTest.Like(value.text());
    }
    return Network.parse(value.text())
        .filter(network -> !value.quoted())
        .<ValueTest>map(ValueTest.InNetwork::new)
        .orElse(new ValueTest.Equals(value.text()));
  }

  private Optional<ValueTest> range() {
    int start = text.at();
    Matcher range = text.take(RANGE);
    if (range == null) {
      if (text.sees(RANGE_START)) {
        throw text.error(start, "this range lacks its end, as in [500 TO 599]");
      }
      return Optional.empty();
    }
    Bound lower = bound(range.group(2), range.group(3), range.group(1).equals("["));
    Bound upper = bound(range.group(4), range.group(5), range.group(6).equals("]"));
    return Optional.of(
        lower == null && upper == null ? new ValueTest.Exists() : within(new Range(lower, upper)));
  }

  private static ValueTest within(Range range) {
    return Network.between(range).<ValueTest>map(ValueTest.InNetwork::new).orElse(range);
  }

  private static @Nullable Bound bound(@Nullable String quoted, String word, boolean inclusive) {
    if (quoted != null) {
      return new Bound(unquote(quoted), inclusive);
    }
    return word.equals("*") ? null : new Bound(unescape(word), inclusive);
  }

  private Value value(Pattern wordPattern, boolean singleQuotes) {
    int start = text.at();
    Matcher quoted = text.take(singleQuotes && !text.sees(QUOTE) ? SINGLE_QUOTED : DOUBLE_QUOTED);
    quoted = quoted == null ? text.take(CURLY_QUOTED) : quoted;
    if (quoted != null) {
      if (STAR_AT_THE_END.matcher(quoted.group(1)).matches()) {
        context.remark("a star within quotes is no wildcard. For a prefix, write \"disk fu\"*.");
      }
      if (text.sees(WEIGHT)) {
        throw text.error(text.at(), "a phrase takes no distance and no weight");
      }
      return new Value(unquote(quoted.group(1)), true, !quoted.group(2).isEmpty(), false);
    }
    if (text.sees(QUOTE)) {
      throw text.error(start, "this quote is never closed");
    }
    if (text.sees(REGULAR_EXPRESSION)) {
      throw text.error(start, "a regular expression belongs in SQL, as regexp_like(raw, '...')");
    }
    Matcher word = text.take(wordPattern);
    if (word == null) {
      throw text.error(start, "expected a word");
    }
    return word(word.group(), start);
  }

  private Value word(String typed, int start) {
    if (WEIGHTED_WORD.matcher(typed).matches()) {
      throw text.error(start, "there is no fuzzy search with ~, and no weight with ^");
    }
    if (ONE_CHARACTER.matcher(typed).matches()) {
      throw text.error(start, "the only wildcard is *");
    }
    List<MatchResult> stars =
        STAR.matcher(typed).results().filter(found -> found.group(1) != null).toList();
    if (stars.size() == 1 && stars.get(0).end() == typed.length()) {
      return new Value(unescape(typed.substring(0, typed.length() - 1)), false, true, false);
    }
    if (!stars.isEmpty() && stars.size() < CharMatcher.is('*').countIn(typed)) {
      throw text.error(start, "a word cannot have both a wildcard and an escaped star");
    }
    return new Value(unescape(typed), false, false, !stars.isEmpty());
  }
}
