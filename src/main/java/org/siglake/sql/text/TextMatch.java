package org.siglake.sql.text;

import java.util.List;
import org.siglake.mapping.Tokenizer;

/** One test of a text against the words of a search. Immutable. */
public final class TextMatch {
  /** How the words must occur. */
  public enum Mode {
    /** Every word, anywhere. */
    TERMS,
    /** At least one word. */
    ANY,
    /** All tokens, adjacent and in order. */
    PHRASE,
    /** As a phrase, but its last token need only be the start of one. */
    PREFIX
  }

  private final Mode mode;
  private final Tokenizer tokenizer;
  private final String query;
  private final List<List<String>> phrases;

  public TextMatch(Mode mode, Tokenizer tokenizer, String query) {
    this.mode = mode;
    // Half a word has no stem, and "connecti" is the start of "connection" but not of "connect".
    boolean unstemmed = mode == Mode.PREFIX && tokenizer == Tokenizer.STEM;
    this.tokenizer = unstemmed ? Tokenizer.DEFAULT : tokenizer;
    this.query = query;
    List<List<String>> words = this.tokenizer.words(query);
    boolean adjacent = (mode == Mode.PHRASE || mode == Mode.PREFIX) && !words.isEmpty();
    this.phrases = adjacent ? List.of(this.tokenizer.tokens(query)) : words;
  }

  public Mode mode() {
    return mode;
  }

  public Tokenizer tokenizer() {
    return tokenizer;
  }

  public String query() {
    return query;
  }

  /** The runs of adjacent tokens to look for. Empty if the query has no token. */
  public List<List<String>> phrases() {
    return phrases;
  }

  public boolean matches(String text) {
    List<String> tokens = tokenizer.tokens(text);
    return mode == Mode.ANY
        ? phrases.stream().anyMatch(phrase -> occurs(phrase, tokens))
        : phrases.stream().allMatch(phrase -> occurs(phrase, tokens));
  }

  private boolean occurs(List<String> phrase, List<String> tokens) {
    int last = phrase.size() - 1;
    for (int start = 0; start + last < tokens.size(); start++) {
      String token = tokens.get(start + last);
      boolean endsHere =
          mode == Mode.PREFIX ? token.startsWith(phrase.get(last)) : token.equals(phrase.get(last));
      if (endsHere && tokens.subList(start, start + last).equals(phrase.subList(0, last))) {
        return true;
      }
    }
    return false;
  }
}
