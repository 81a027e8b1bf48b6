package org.siglake.sql.text;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.tokenizer.Tokenizer;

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
    PREFIX,
    /** As a {@link Wildcard}, in which each star stands for any text. */
    WILDCARD
  }

  private final Mode mode;
  private final Tokenizer tokenizer;
  private final String query;
  private final List<List<String>> phrases;
  private final @Nullable Wildcard wildcard;

  public TextMatch(Mode mode, Tokenizer tokenizer, String query) {
    this.mode = mode;
    // Half a word has no stem, and "connecti" is the start of "connection" but not of "connect".
    boolean partial = mode == Mode.PREFIX || mode == Mode.WILDCARD;
    this.tokenizer = partial && tokenizer == Tokenizer.STEM ? Tokenizer.DEFAULT : tokenizer;
    this.query = query;
    List<List<String>> words = this.tokenizer.words(query);
    boolean adjacent = (mode == Mode.PHRASE || partial) && !words.isEmpty();
    this.phrases = adjacent ? List.of(this.tokenizer.tokens(query)) : words;
    this.wildcard = mode == Mode.WILDCARD ? new Wildcard(query, this.tokenizer) : null;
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

  /**
   * The runs of adjacent tokens to look for, or the parts of tokens that a wildcard has. Empty if
   * the query has no token.
   */
  public List<List<String>> phrases() {
    return phrases;
  }

  public Optional<Wildcard> wildcard() {
    return Optional.ofNullable(wildcard);
  }

  public boolean matches(String text) {
    if (wildcard != null) {
      return wildcard.matches(text);
    }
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
