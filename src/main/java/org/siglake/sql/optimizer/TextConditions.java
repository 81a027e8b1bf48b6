package org.siglake.sql.optimizer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.TokenIndex;
import org.siglake.datafile.index.TokenPrefilter;
import org.siglake.sql.text.TextMatch;
import org.siglake.tokenizer.CharacterKind;
import org.siglake.tokenizer.TokenScanner;
import org.siglake.tokenizer.Tokenizer;

/** The conditions on a text that its tokens can answer. Not thread-safe. */
final class TextConditions {
  /** Each token costs a read for each row group, and the first few tell nearly all. */
  private static final int MAX_TOKENS = 16;

  private final int fieldId;
  private final @Nullable Tokenizer own;
  private final TextReading reading;

  /** A search goes by the text as people see it, and {@code LIKE} by the text as it is stored. */
  private enum Split {
    WORDS,
    LITERAL;

    List<String> tokens(String text) {
      return this == WORDS ? Tokenizer.DEFAULT.tokens(text) : TokenScanner.literalTokens(text);
    }

    TokenIndex of(RowIndex index) {
      return this == WORDS ? index : index.literalTokens();
    }

    /** Whether a token may go on beyond this character. */
    boolean joins(int codePoint) {
      return this == WORDS
          ? CharacterKind.of(codePoint) != CharacterKind.SEPARATOR
          : Character.isLetterOrDigit(codePoint);
    }
  }

  /**
   * For the text of a column, or for values within its JSON.
   *
   * @param own the tokenizer of the column's terms, or null if the text is only a part of it
   */
  TextConditions(NestedField column, @Nullable Tokenizer own) {
    this.reading = new TextReading(column);

    this.fieldId = column.fieldId();
    this.own = own;
  }

  /** Whether an inverted index can settle a match without the text. */
  boolean settles(TextMatch match) {
    return match.tokenizer() == own
        && match.mode() != TextMatch.Mode.PREFIX
        && match.mode() != TextMatch.Mode.WILDCARD
        && match.phrases().size() <= MAX_TOKENS;
  }

  Condition matches(TextMatch match) {
    Condition indexed = byTokens(match);
    if (own == null) {
      return reading.afterNarrowing(indexed, sieve(match), null);
    }
    return reading.afterNarrowing(
        indexed,
        sieve(match),
        (text, start, end) -> match.matches(new String(text, start, end - start, UTF_8)));
  }

  /** The text, or else an attribute within it, is one of some values. */
  Condition isOneOf(Set<String> values, @Nullable String attribute) {
    Condition indexed =
        Condition.any(
            values.stream().map(value -> byPieces(List.of(value), Split.LITERAL)).toList());
    if (attribute == null) {
      return reading.afterNarrowing(
          indexed,
          values.size() == 1
              ? sieve(TokenScanner.literalTokens(values.iterator().next()))
              : TextReading.ANY,
          (text, start, end) -> values.contains(new String(text, start, end - start, UTF_8)));
    }
    return reading.afterNarrowing(
        indexed, TextReading.maySpell(values), TextReading.hasAttribute(attribute, values));
  }

  private static TextReading.Check sieve(TextMatch match) {
    // A stem need not be in the text.
    boolean single = match.mode() != TextMatch.Mode.ANY || match.phrases().size() == 1;
    return single && match.tokenizer() == Tokenizer.DEFAULT
        ? sieve(match.phrases().stream().flatMap(List::stream).toList())
        : TextReading.ANY;
  }

  private static TextReading.Check sieve(List<String> tokens) {
    return tokens.stream()
        .max(Comparator.comparingInt(String::length))
        .map(token -> token.getBytes(UTF_8))
        .<TextReading.Check>map(
            token -> (text, start, end) -> TokenPrefilter.mayHave(token, text, start, end))
        .orElse(TextReading.ANY);
  }

  private Condition byTokens(TextMatch match) {
    if (match.wildcard().isPresent()) {
      List<String> pieces = match.wildcard().get().pieces();
      return match.tokenizer() == Tokenizer.RAW
          ? byPieces(pieces, Split.LITERAL)
          : byPieces(pieces, Split.WORDS);
    }
    boolean foreignStems = match.tokenizer() == Tokenizer.STEM && own != Tokenizer.STEM;
    if (foreignStems || match.phrases().size() > MAX_TOKENS) {
      return Condition.UNKNOWN;
    }
    List<Condition> phrases =
        match.phrases().stream().map(phrase -> phrase(phrase, match)).toList();
    return match.mode() == TextMatch.Mode.ANY ? Condition.any(phrases) : Condition.all(phrases);
  }

  Condition isNotNull() {
    Condition filled = Condition.asking((index, rows) -> index.withAnyValue(fieldId, rows));
    // A row may have JSON, and lack the one value in it.
    return own == null ? filled.necessary() : filled;
  }

  /**
   * The text has these pieces, and anything between them. An empty first or last piece leaves that
   * end open.
   */
  Condition hasPieces(List<String> pieces) {
    List<String> tokens =
        pieces.stream().flatMap(piece -> TokenScanner.literalTokens(piece).stream()).toList();
    return reading.afterNarrowing(byPieces(pieces, Split.LITERAL), sieve(tokens), null);
  }

  private Condition byPieces(List<String> pieces, Split split) {
    List<Condition> whole = new ArrayList<>();
    List<Condition> fragments = new ArrayList<>();
    for (int i = 0; i < pieces.size(); i++) {
      String piece = pieces.get(i);
      List<String> tokens = split.tokens(piece);
      for (int t = 0; t < tokens.size(); t++) {
        boolean openStart = t == 0 && i > 0 && split.joins(piece.codePointAt(0));
        boolean openEnd =
            t == tokens.size() - 1
                && i < pieces.size() - 1
                && split.joins(piece.codePointBefore(piece.length()));
        if (openStart || openEnd) {
          fragments.add(fragment(tokens.get(t), split));
        } else {
          whole.add(token(tokens.get(t), Tokenizer.DEFAULT, split));
        }
      }
    }
    return Condition.all(
            Stream.concat(whole.stream(), fragments.stream()).limit(MAX_TOKENS).toList())
        .necessary();
  }

  private Condition phrase(List<String> tokens, TextMatch match) {
    List<Condition> parts = new ArrayList<>();
    for (int i = 0; i < Math.min(tokens.size(), MAX_TOKENS); i++) {
      boolean unfinished = match.mode() == TextMatch.Mode.PREFIX && i == tokens.size() - 1;
      parts.add(
          unfinished
              ? fragment(tokens.get(i), Split.WORDS)
              : token(tokens.get(i), match.tokenizer(), Split.WORDS));
    }
    if (tokens.size() == 1) {
      return parts.get(0);
    }
    Condition each = Condition.all(parts).necessary();
    return match.tokenizer() == own && match.mode() != TextMatch.Mode.PREFIX
        ? Condition.asking((index, rows) -> index.withPhrase(fieldId, tokens, rows)).refinedBy(each)
        : each;
  }

  private Condition token(String token, Tokenizer madeBy, Split split) {
    return Condition.asking(
        (index, rows) ->
            madeBy == own
                ? split.of(index).withTerm(fieldId, token, rows)
                : split.of(index).withToken(fieldId, token, rows));
  }

  private Condition fragment(String fragment, Split split) {
    return Condition.asking((index, rows) -> split.of(index).withFragment(fieldId, fragment, rows));
  }
}
