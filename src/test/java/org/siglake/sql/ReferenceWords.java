package org.siglake.sql;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.siglake.testing.TestServer;
import org.siglake.tokenizer.EscapeSequences;
import org.tartarus.snowball.ext.EnglishStemmer;

/** What the search functions mean, said slowly with regular expressions. */
final class ReferenceWords {
  private static final String UNSPACED =
      "[\\p{L}&&[\\p{IsHan}\\p{IsHangul}\\p{IsHiragana}\\p{IsKatakana}ー"
          + "\\p{IsThai}\\p{IsLao}\\p{IsKhmer}\\p{IsMyanmar}]]";
  private static final String SPACED = "[\\p{L}\\p{Nd}&&[^" + UNSPACED + "]]";
  private static final String MARK = "[\\p{Mn}\\p{Mc}&&[^\ufe0f]]";
  private static final String IN_WORD = "[" + SPACED + MARK + "]";
  private static final Pattern TOKEN =
      Pattern.compile(UNSPACED + MARK + "*|" + SPACED + IN_WORD + "*");
  private static final Pattern WORD =
      Pattern.compile("(?:" + UNSPACED + MARK + "*)+|" + SPACED + IN_WORD + "*");
  private static final Pattern SEQUENCE =
      Pattern.compile("(" + EscapeSequences.INVISIBLE + ")|" + EscapeSequences.MOVING);

  private static final Pattern JSON_ESCAPE =
      Pattern.compile("\\\\(u\\p{XDigit}{4}|[\"\\\\/bfnrt])");

  private ReferenceWords() {}

  /** Spells the tokens out between spaces, and looks for substrings. */
  static boolean matches(String function, String field, String query, String text) {
    if (field.equals("whole")) {
      return function.equals("prefix") ? text.startsWith(query) : text.equals(query);
    }
    boolean stem = field.equals("stemmed") && !function.equals("prefix");
    String all = " " + String.join(" ", words(text, stem)) + " ";
    List<String> wanted = words(query, stem);
    return switch (function) {
      case "terms" -> wanted.stream().allMatch(word -> all.contains(" " + word + " "));
      case "any" -> wanted.stream().anyMatch(word -> all.contains(" " + word + " "));
      case "phrase" -> all.contains(" " + String.join(" ", wanted) + " ");
      default -> all.contains(" " + String.join(" ", wanted));
    };
  }

  /** Tries every part of the text that cuts no token. */
  static boolean matchesWildcard(String field, String pattern, String text) {
    if (field.equals("whole")) {
      return glob(pattern, "(?s:.*)").matcher(text).matches();
    }
    String wanted = fold(pattern);
    Pattern glob = glob(wanted, wanted.matches("[*" + IN_WORD + "]*") ? IN_WORD + "*" : "\\S*");
    String seen = fold(text);
    boolean[] cuts = new boolean[seen.length() + 1];
    for (MatchResult token : TOKEN.matcher(seen).results().toList()) {
      Arrays.fill(cuts, token.start() + 1, token.end(), true);
    }
    for (int from = 0; from < cuts.length; from++) {
      for (int to = from; to < cuts.length && (!cuts[from] || wanted.startsWith("*")); to++) {
        if ((!cuts[to] || wanted.endsWith("*")) && glob.matcher(seen).region(from, to).matches()) {
          return true;
        }
      }
    }
    return false;
  }

  /** The tokens of each have spaces between them. */
  static List<String> words(String text, boolean stem) {
    return WORD.matcher(fold(text))
        .results()
        .map(
            word ->
                TOKEN
                    .matcher(word.group())
                    .results()
                    .map(token -> stem ? stem(token.group()) : token.group())
                    .collect(joining(" ")))
        .toList();
  }

  private static Pattern glob(String pattern, String star) {
    return Pattern.compile(
        Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(star)));
  }

  private static String fold(String text) {
    String decoded =
        text.startsWith("{\"")
            ? JSON_ESCAPE
                .matcher(text)
                .replaceAll(
                    found ->
                        Matcher.quoteReplacement(
                            TestServer.JSON.readValue('"' + found.group() + '"', String.class)))
            : text;
    String visible =
        SEQUENCE.matcher(decoded).replaceAll(found -> found.group(1) == null ? " " : "");
    return Normalizer.normalize(visible, Normalizer.Form.NFC)
        .replace('İ', 'i')
        .toLowerCase(Locale.ROOT)
        .replace('ς', 'σ');
  }

  private static String stem(String word) {
    EnglishStemmer stemmer = new EnglishStemmer();
    stemmer.setCurrent(word);
    stemmer.stem();
    return stemmer.getCurrent();
  }
}
