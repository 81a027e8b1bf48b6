package org.siglake.sql.duckdb.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.function.Function;
import org.siglake.sql.dialect.CommonTemplates;
import org.siglake.sql.text.TextMatch;
import org.siglake.sql.text.TextMatch.Mode;
import org.siglake.sql.text.Wildcard;
import org.siglake.tokenizer.CharacterKind;
import org.siglake.tokenizer.EscapeSequences;
import org.siglake.tokenizer.PlainText;
import org.siglake.tokenizer.Tokenizer;

/**
 * A {@link TextMatch} in DuckDB's SQL.
 *
 * <p>Two regular expressions settle nearly every row without a call into Java. One is necessary:
 * the letters of the words occur. One is sufficient: they occur between ASCII separators. Only a
 * row that passes the first and fails the second is tokenized, so the answer is the tokenizer's
 * whatever version of Unicode DuckDB knows. In a row with an escape sequence, one may lie between
 * any two letters or hide them all, so there the first is looser and the second does not count.
 */
final class MatchTemplates {
  /** Past this length, compiling the expressions costs more than they save. */
  private static final int MAX_QUERY_LENGTH = 1000;

  private static final String SEPARATOR = "[\\x00-/:-@\\[-`{-\\x7f]";
  private static final String ANYTHING = "(?s:.*)";
  private static final String START = "(?:^|" + SEPARATOR + ")";
  private static final String END = "(?:$|" + SEPARATOR + ")";

  /** After a letter: no mark follows, which could make another letter of it. */
  private static final String UNMARKED = "(?:$|[\\x00-\\x7f])";

  private static final String IS_JSON = "starts_with(text, '{\"')";

  private static final String HAS_ESCAPE =
      "contains(text, chr(%d)) OR contains(text, %s) OR (%s AND contains(text, '\\'))"
          .formatted(
              (int) EscapeSequences.ESCAPE, Quoting.string(EscapeSequences.JSON_STEM), IS_JSON);

  /** Go escapes signs such as {@code <} in every line, and those hide no letter. */
  private static final String MAY_SPELL_LETTERS =
      "(%s AND regexp_matches(text, '(?i)\\\\u(?:003[0-9]|00[4-9a-f]|0[1-9a-f]|[1-9a-f])'))"
          .formatted(IS_JSON);

  /** Within JSON, the backslash that spells an escape character is doubled. */
  private static final String ESCAPES = "(?:\\\\?" + EscapeSequences.START + ANYTHING + ")?";

  private MatchTemplates() {}

  static String of(TextMatch match) {
    if (match.tokenizer() == Tokenizer.RAW) {
      // DuckDB's LIKE backtracks once a pattern has an escape.
      String pattern =
          match.wildcard().orElseThrow().pieces().stream()
              .map(piece -> piece.codePoints().mapToObj(MatchTemplates::itself).collect(joining()))
              .collect(joining(ANYTHING, "^", "$"));
      return "regexp_matches(CAST($1 AS TEXT), " + Quoting.string(pattern) + ")";
    }
    String inJava =
        "%s(text, '%s', '%s', %s)"
            .formatted(
                JavaFunctions.MATCH,
                match.mode().name(),
                match.tokenizer().name(),
                Quoting.string(match.query()));
    String test = match.query().length() > MAX_QUERY_LENGTH ? inJava : screened(match, inJava);
    return "invoke(lambda text: " + test + ", CAST($1 AS TEXT))";
  }

  /** Plain rows have expressions of their own, as RE2 is quickest at unbroken letters. */
  private static String screened(TextMatch match, String inJava) {
    return ("CASE WHEN %s THEN CASE WHEN %s OR %s THEN %s ELSE false END"
            + " WHEN NOT %s THEN false WHEN %s THEN true ELSE %s END")
        .formatted(
            HAS_ESCAPE,
            MAY_SPELL_LETTERS,
            each(match, phrase -> necessary(phrase, match.tokenizer(), ESCAPES)),
            inJava,
            each(match, phrase -> necessary(phrase, match.tokenizer(), "")),
            certain(match),
            inJava);
  }

  private static String certain(TextMatch match) {
    // A stem need not be a word with that stem, what is not plain may join its neighbour, and the
    // spaces on both sides of an empty star would be one.
    byte[] query = Tokenizer.fold(match.query()).getBytes(UTF_8);
    if (match.tokenizer() == Tokenizer.STEM
        || !PlainText.isPlain(query, 0, query.length)
        || match.wildcard().stream().anyMatch(all -> String.join("", all.pieces()).contains(" "))) {
      return "false";
    }
    return each(
        match,
        phrase ->
            match
                .wildcard()
                .map(MatchTemplates::sufficient)
                .orElseGet(() -> sufficient(phrase, match.mode())));
  }

  private static String each(TextMatch match, Function<List<String>, String> pattern) {
    return match.phrases().stream()
        .map(phrase -> "regexp_matches(text, " + Quoting.string(pattern.apply(phrase)) + ")")
        .collect(joining(match.mode() == Mode.ANY ? " OR " : " AND ", "(", ")"));
  }

  private static String necessary(List<String> phrase, Tokenizer tokenizer, String gap) {
    return phrase.stream()
        .map(token -> spellings(tokenizer == Tokenizer.STEM ? unchangedStart(token) : token, gap))
        .collect(joining(ANYTHING));
  }

  /** Whatever could be composed and folded into a token, with a gap between any two letters. */
  private static String spellings(String token, String gap) {
    if (CharMatcher.ascii().matchesAllOf(token)) {
      // Only a dotted capital I is composed into an ASCII letter.
      return token
          .chars()
          .mapToObj(
              c -> CommonTemplates.inAnyCase(Character.toString(c)) + (c == 'i' ? "\\x{307}?" : ""))
          .collect(joining(gap));
    }
    return token
        .codePoints()
        .filter(c -> !isMark(c))
        .mapToObj(LetterVariants::withTheBaseOf)
        .collect(joining("[^\\x00-\\x7f]*" + gap));
  }

  private static String sufficient(List<String> phrase, Mode mode) {
    return phrase.stream()
        .map(CommonTemplates::inAnyCase)
        .collect(joining(SEPARATOR + "+", START, mode == Mode.PREFIX ? UNMARKED : END));
  }

  /** Its stars cover only ASCII. */
  private static String sufficient(Wildcard wildcard) {
    List<String> pieces = wildcard.pieces();
    String first = pieces.get(0);
    String last = pieces.get(pieces.size() - 1);
    return pieces.stream()
        .map(CommonTemplates::inAnyCase)
        .collect(
            joining(
                wildcard.reach() == Wildcard.Reach.TOKEN ? "[0-9A-Za-z]*" : "[!-~]*",
                !first.isEmpty() && isSpacedLetter(first.codePointAt(0)) ? START : "",
                !last.isEmpty() && isSpacedLetter(last.codePointBefore(last.length()))
                    ? END
                    : UNMARKED));
  }

  private static boolean isSpacedLetter(int codePoint) {
    return CharacterKind.of(codePoint) == CharacterKind.LETTER_OR_DIGIT;
  }

  private static boolean isMark(int codePoint) {
    return CharacterKind.of(codePoint) == CharacterKind.MARK;
  }

  private static String itself(int codePoint) {
    return "\\x{" + Integer.toHexString(codePoint) + "}";
  }

  /**
   * The start that every word with a stem shares. Stemming cuts a word short and rewrites at most
   * the last two letters of what is left: "dying" gives "die".
   */
  private static String unchangedStart(String stem) {
    int length = stem.codePointCount(0, stem.length());
    return stem.substring(0, stem.offsetByCodePoints(0, Math.max(1, length - 2)));
  }
}
