package org.siglake.sql.duckdb;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.siglake.mapping.Tokenizer;
import org.siglake.sql.dialect.CommonTemplates;
import org.siglake.sql.text.TextMatch;
import org.siglake.sql.text.TextMatch.Mode;

/**
 * A {@link TextMatch} in DuckDB's SQL.
 *
 * <p>Two regular expressions settle nearly every row without a call into Java. One is necessary:
 * the letters of the words occur. One is sufficient: they occur between ASCII separators. Only a
 * row that passes the first and fails the second is tokenized, so the answer is the tokenizer's
 * whatever version of Unicode DuckDB knows.
 */
final class MatchTemplates {
  /** Past this length, compiling the expressions costs more than they save. */
  private static final int MAX_QUERY_LENGTH = 1000;

  private static final String SEPARATOR = "[\\x00-/:-@\\[-`{-\\x7f]";

  private MatchTemplates() {}

  static String of(TextMatch match) {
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

  private static String screened(TextMatch match, String inJava) {
    String possible = each(match, phrase -> necessary(phrase, match.tokenizer()));
    // A stem need not be a word with that stem, so finding it proves nothing.
    String certain =
        match.tokenizer() == Tokenizer.STEM
            ? "false"
            : each(match, phrase -> sufficient(phrase, match.mode()));
    return "CASE WHEN NOT %s THEN false WHEN %s THEN true ELSE %s END"
        .formatted(possible, certain, inJava);
  }

  private static String each(TextMatch match, Function<List<String>, String> pattern) {
    return match.phrases().stream()
        .map(phrase -> "regexp_matches(text, " + Quoting.string(pattern.apply(phrase)) + ")")
        .collect(Collectors.joining(match.mode() == Mode.ANY ? " OR " : " AND ", "(", ")"));
  }

  private static String necessary(List<String> phrase, Tokenizer tokenizer) {
    return phrase.stream()
        .map(
            token ->
                CommonTemplates.inAnyCase(
                    tokenizer == Tokenizer.STEM ? unchangedStart(token) : token))
        .collect(Collectors.joining("(?s:.*)"));
  }

  private static String sufficient(List<String> phrase, Mode mode) {
    return phrase.stream()
        .map(CommonTemplates::inAnyCase)
        .collect(
            Collectors.joining(
                SEPARATOR + "+",
                "(?:^|" + SEPARATOR + ")",
                mode == Mode.PREFIX ? "" : "(?:$|" + SEPARATOR + ")"));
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
