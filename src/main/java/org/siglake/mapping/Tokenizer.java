package org.siglake.mapping;

import com.fasterxml.jackson.annotation.JsonValue;
import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.tartarus.snowball.ext.EnglishStemmer;

/**
 * How the search functions split a text field into tokens.
 *
 * <p>Chinese, Japanese and Korean put no reliable spaces between words, so each of their characters
 * is a token, and a word of theirs is found as adjacent tokens.
 */
public enum Tokenizer {
  /** Runs of Unicode letters and digits, in lower case. */
  DEFAULT,
  /** The whole value, unchanged. */
  RAW,
  /** As {@link #DEFAULT}, with each token cut to its English stem. */
  STEM;

  private static final int FIRST_CJK = 0x1100;
  private static final Set<UnicodeScript> CJK_SCRIPTS =
      EnumSet.of(
          UnicodeScript.HAN, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA, UnicodeScript.HANGUL);

  /** Letters of Japanese words that Unicode assigns to no one script. */
  private static final String KANA_MARKS = "ーｰﾞﾟ〆";

  public List<String> tokens(String text) {
    List<String> tokens = new ArrayList<>();
    words(text).forEach(tokens::addAll);
    return tokens;
  }

  /** The tokens, grouped into words: a run of CJK characters is one word, as is any other token. */
  public List<List<String>> words(String text) {
    if (this == RAW) {
      return List.of(List.of(text));
    }
    UnaryOperator<String> finish = this == STEM ? stemmer() : UnaryOperator.identity();
    List<List<String>> words = new ArrayList<>();
    int start = 0;
    while (start < text.length()) {
      Kind kind = Kind.of(text.codePointAt(start));
      int end = endOfRun(text, start, kind);
      if (kind == Kind.LETTER_OR_DIGIT) {
        words.add(List.of(finish.apply(lowerCase(text, start, end))));
      } else if (kind == Kind.CJK) {
        words.add(text.substring(start, end).codePoints().mapToObj(Character::toString).toList());
      }
      start = end;
    }
    return words;
  }

  /** A character as tokens hold it. Neither the locale nor its neighbours have a say. */
  public static int lowerCase(int codePoint) {
    // A capital sigma has two lower-case forms, and a search for either must find it.
    return codePoint == 'ς' ? 'σ' : Character.toLowerCase(codePoint);
  }

  private static String lowerCase(String text, int start, int end) {
    StringBuilder token = new StringBuilder(end - start);
    int at = start;
    while (at < end) {
      int codePoint = text.codePointAt(at);
      token.appendCodePoint(lowerCase(codePoint));
      at += Character.charCount(codePoint);
    }
    return token.toString();
  }

  private static int endOfRun(String text, int start, Kind kind) {
    int end = start;
    while (end < text.length() && Kind.of(text.codePointAt(end)) == kind) {
      end += Character.charCount(text.codePointAt(end));
    }
    return end;
  }

  /** A token of {@link #DEFAULT} as {@link #STEM} has it. */
  public static String stem(String token) {
    return stemmer().apply(token);
  }

  private static UnaryOperator<String> stemmer() {
    EnglishStemmer stemmer = new EnglishStemmer();
    return token -> {
      stemmer.setCurrent(token);
      stemmer.stem();
      return stemmer.getCurrent();
    };
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  enum Kind {
    SEPARATOR,
    LETTER_OR_DIGIT,
    CJK;

    static Kind of(int codePoint) {
      if (!Character.isLetterOrDigit(codePoint)) {
        return SEPARATOR;
      }
      boolean cjk =
          codePoint >= FIRST_CJK
              && (CJK_SCRIPTS.contains(UnicodeScript.of(codePoint))
                  || KANA_MARKS.indexOf(codePoint) >= 0);
      return cjk ? CJK : LETTER_OR_DIGIT;
    }
  }
}
