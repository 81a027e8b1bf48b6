package org.siglake.tokenizer;

import com.fasterxml.jackson.annotation.JsonValue;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.siglake.json.JsonText;
import org.tartarus.snowball.ext.EnglishStemmer;

/**
 * How the search functions split a text field into tokens.
 *
 * <p>It reads a text as a person sees it: without colour codes or the escapes of a JSON object, and
 * with each accent on its letter. Chinese, Japanese, Korean, Thai, Lao, Khmer and Myanmar put no
 * reliable spaces between words, so each of their letters is a token, and a word of theirs is found
 * as adjacent tokens.
 */
public enum Tokenizer {
  /** Runs of Unicode letters and digits with their marks, in lower case. */
  DEFAULT,
  /** The whole value, unchanged. */
  RAW,
  /** As {@link #DEFAULT}, with each token cut to its English stem. */
  STEM;

  /** No language stacks more, and the time to put marks in order grows with their square. */
  public static final int MAX_MARKS_IN_A_ROW = 30;

  public List<String> tokens(String text) {
    List<String> tokens = new ArrayList<>();
    words(text).forEach(tokens::addAll);
    return tokens;
  }

  /** The tokens, grouped into words: a run of unspaced letters is one, as is any other token. */
  public List<List<String>> words(String text) {
    if (this == RAW) {
      return List.of(List.of(text));
    }
    UnaryOperator<String> finish = this == STEM ? stemmer() : UnaryOperator.identity();
    String folded = fold(text);
    List<List<String>> words = new ArrayList<>();
    CharacterKind previous = CharacterKind.SEPARATOR;
    int start = 0;
    while (start < folded.length()) {
      CharacterKind kind = CharacterKind.of(folded.codePointAt(start));
      int end = endOfToken(folded, start, kind);
      if (kind == CharacterKind.LETTER_OR_DIGIT) {
        words.add(List.of(finish.apply(folded.substring(start, end))));
      } else if (kind == CharacterKind.UNSPACED) {
        if (previous != kind) {
          words.add(new ArrayList<>());
        }
        words.get(words.size() - 1).add(folded.substring(start, end));
      }
      previous = kind;
      start = end;
    }
    return words;
  }

  /** The text that tokens are cut from: without escape sequences, composed, and in lower case. */
  public static String fold(String text) {
    // The escapes of JSON would run into the word after them.
    String plain = text.startsWith("{\"") ? JsonText.unescape(text) : text;
    String visible = compose(EscapeSequences.strip(plain));
    StringBuilder folded = new StringBuilder(visible.length());
    int at = 0;
    while (at < visible.length()) {
      int codePoint = visible.codePointAt(at);
      folded.appendCodePoint(lowerCase(codePoint));
      at += Character.charCount(codePoint);
    }
    return folded.toString();
  }

  /** A character as tokens hold it. Neither the locale nor its neighbours have a say. */
  public static int lowerCase(int codePoint) {
    // A capital sigma has two lower-case forms, and a search for either must find it.
    return codePoint == 'ς' ? 'σ' : Character.toLowerCase(codePoint);
  }

  private static String compose(String text) {
    if (text.codePoints().allMatch(CharacterKind::isPlain)) {
      return text;
    }
    StringBuilder bounded = new StringBuilder(text.length());
    int marks = 0;
    for (int codePoint : text.codePoints().toArray()) {
      marks = CharacterKind.of(codePoint) == CharacterKind.MARK ? marks + 1 : 0;
      if (marks <= MAX_MARKS_IN_A_ROW) {
        bounded.appendCodePoint(codePoint);
      }
    }
    return Normalizer.normalize(bounded, Normalizer.Form.NFC);
  }

  /** Of a separator, it is the end of the marks on it. */
  private static int endOfToken(String text, int start, CharacterKind kind) {
    int end = start + Character.charCount(text.codePointAt(start));
    while (end < text.length()) {
      int codePoint = text.codePointAt(end);
      CharacterKind next = CharacterKind.of(codePoint);
      if (next != CharacterKind.MARK && (next != kind || kind != CharacterKind.LETTER_OR_DIGIT)) {
        break;
      }
      end += Character.charCount(codePoint);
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
}
