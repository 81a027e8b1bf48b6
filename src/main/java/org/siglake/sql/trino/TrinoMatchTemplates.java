package org.siglake.sql.trino;

import static java.util.stream.Collectors.joining;
import static org.siglake.tokenizer.CharacterKind.LETTER_OR_DIGIT;

import com.google.common.base.CharMatcher;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.siglake.sql.dialect.CommonTemplates;
import org.siglake.sql.text.TextMatch;
import org.siglake.sql.text.TextMatch.Mode;
import org.siglake.sql.text.Wildcard;
import org.siglake.tokenizer.CharacterKind;
import org.siglake.tokenizer.EscapeSequences;
import org.siglake.tokenizer.Tokenizer;

/** A {@link TextMatch} in Trino's SQL. */
final class TrinoMatchTemplates {
  // The tokenizer's own characters are spelt out, since Trino may know another Unicode.
  private static final String WORD =
      CharacterKind.ranges(c -> CharacterKind.of(c) == LETTER_OR_DIGIT);
  private static final String MARK =
      CharacterKind.ranges(c -> CharacterKind.of(c) == CharacterKind.MARK);
  private static final String SEPARATOR =
      "[^" + CharacterKind.ranges(Character::isLetterOrDigit) + "]";
  private static final String SPACE =
      CharacterKind.ranges(
          c -> c <= Character.MAX_VALUE && CharMatcher.whitespace().matches((char) c));

  /** Before a word: it takes the marks that belong to no word, as no look behind can count them. */
  private static final String WORD_START = "(?<![" + WORD + MARK + "])[" + MARK + "]*+";

  private static final String WORD_END = "(?![" + WORD + MARK + "])";
  private static final String UNMARKED = "(?![" + MARK + "])";

  private static final String UNESCAPED =
      ("IF(starts_with($1, '{\"'), regexp_replace($1, %s,"
              + " g -> coalesce(try(json_extract_scalar('\"' || g[1] || '\"', '$')), ' ')), $1)")
          .formatted(TrinoSql.string("((?:\\\\u[0-9a-fA-F]{4})++|\\\\[\"\\\\/bfnrt])"));

  /** The text as {@link Tokenizer#fold} has it, but in its own case. */
  private static final String VISIBLE =
      "normalize(regexp_replace(regexp_replace(%s, %s, g -> IF(g[1] IS NULL, ' ', '')), %s, g -> g[1]))"
          .formatted(
              UNESCAPED,
              TrinoSql.string("(" + EscapeSequences.INVISIBLE + ")|" + EscapeSequences.MOVING),
              TrinoSql.string(
                  "([%1$s]{%2$s})[%1$s]+".formatted(MARK, Tokenizer.MAX_MARKS_IN_A_ROW)));

  private TrinoMatchTemplates() {}

  static String of(SqlCall call, TextMatch match) {
    if (match.tokenizer() == Tokenizer.STEM) {
      throw TrinoSql.refuse(call, "search in a field with the stem tokenizer");
    }
    if (match.tokenizer() == Tokenizer.RAW) {
      String pattern =
          match.wildcard().orElseThrow().pieces().stream()
              .map(piece -> piece.replaceAll("[%_!]", "!$0"))
              .collect(joining("%"));
      return "($1 LIKE " + TrinoSql.string(pattern) + " ESCAPE '!')";
    }
    String test =
        match.phrases().stream()
            .map(
                phrase ->
                    match
                        .wildcard()
                        .map(wildcard -> pattern(call, wildcard))
                        .orElseGet(() -> pattern(phrase, match.mode())))
            .map(pattern -> "regexp_like(t, " + TrinoSql.string(pattern) + ")")
            .collect(joining(match.mode() == Mode.ANY ? " OR " : " AND "));
    return "transform(ARRAY[" + VISIBLE + "], t -> " + test + ")[1]";
  }

  /** An unspaced letter is a token whatever letter stands beside it. Any other needs its ends. */
  private static String pattern(List<String> phrase, Mode mode) {
    StringBuilder pattern = new StringBuilder();
    boolean afterWord = false;
    for (String token : phrase) {
      boolean word = CharacterKind.of(token.codePointAt(0)) == LETTER_OR_DIGIT;
      if (!pattern.isEmpty()) {
        pattern.append(UNMARKED).append(SEPARATOR).append(afterWord && word ? "++" : "*+");
      } else if (word) {
        pattern.append(WORD_START);
      }
      pattern.append(CommonTemplates.inAnyCase(token));
      afterWord = word;
    }
    return pattern + (mode == Mode.PREFIX ? "" : afterWord ? WORD_END : UNMARKED);
  }

  /** As {@link Wildcard} does, it starts once in each stretch, and never gives a piece back. */
  private static String pattern(SqlCall call, Wildcard wildcard) {
    List<String> pieces = wildcard.pieces();
    if (pieces.stream().anyMatch(TrinoMatchTemplates::hasMarkOnNoLetter)) {
      throw TrinoSql.refuse(call, "a wildcard with a combining mark that follows no letter");
    }
    String covered =
        wildcard.reach() == Wildcard.Reach.TOKEN ? "[" + WORD + MARK + "]" : "[^" + SPACE + "]";
    StringBuilder pattern = new StringBuilder("(?<!" + covered + ")");
    for (int i = 0; i < pieces.size(); i++) {
      String piece = pieces.get(i);
      if (!piece.isEmpty()) {
        boolean word = CharacterKind.of(piece.codePointAt(0)) == LETTER_OR_DIGIT;
        pattern
            .append("(?>" + covered + "*?")
            .append(i == 0 && word ? WORD_START : "")
            .append(piece.codePoints().mapToObj(TrinoMatchTemplates::character).collect(joining()))
            .append(i == pieces.size() - 1 ? endOf(piece) : "")
            .append(')');
      }
    }
    return pattern.toString();
  }

  private static boolean hasMarkOnNoLetter(String piece) {
    List<CharacterKind> kinds = (" " + piece).codePoints().mapToObj(CharacterKind::of).toList();
    return Collections.indexOfSubList(kinds, List.of(CharacterKind.SEPARATOR, CharacterKind.MARK))
        >= 0;
  }

  private static String endOf(String piece) {
    CharacterKind last =
        piece
            .codePoints()
            .mapToObj(CharacterKind::of)
            .reduce(
                CharacterKind.SEPARATOR, (base, next) -> next == CharacterKind.MARK ? base : next);
    return last == LETTER_OR_DIGIT ? WORD_END : last == CharacterKind.UNSPACED ? UNMARKED : "";
  }

  private static String character(int codePoint) {
    return codePoint == ' '
        ? "[" + SPACE + "]++"
        : CommonTemplates.inAnyCase(Character.toString(codePoint));
  }
}
