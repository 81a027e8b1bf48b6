package org.siglake.search;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.siglake.search.Token.Kind;

/**
 * Reads what one types into a search box. Not thread-safe.
 *
 * <pre>
 * alternatives = all (OR all)*
 * all          = operand ([AND] operand)*
 * operand      = NOT operand | [field operator] "(" alternatives ")" | [field operator] value
 * </pre>
 */
public final class SearchParser {
  private static final int MAX_DEPTH = 50;
  private static final Pattern NOT_BEFORE_A_WORD =
      Pattern.compile("(?<!\\S)(?:not|NOT) \\p{L}++[.,!]?(?!\\S)");

  private final SearchText text;
  private final List<Token> tokens;
  private int next;

  private SearchParser(SearchText text, List<Token> tokens) {
    this.text = text;
    this.tokens = tokens;
  }

  /** Throws a {@link SiglakeException} with the place of whatever it does not understand. */
  public static Filter parse(String search, SearchContext context) {
    if (search.isBlank()) {
      context.assume("the search is empty. For every row, write true.");
      return Filter.everyRow();
    }
    SearchText text = new SearchText(search);
    List<Token> tokens = new Lexer(text, context).tokens();
    LowerCaseOperators.resolve(tokens, context);
    SearchParser parser = new SearchParser(text, tokens);
    Filter filter = parser.alternatives(0);
    if (parser.peek().kind() != Kind.END) {
      throw text.error(parser.peek().at(), "this \")\" closes nothing");
    }
    return mayMissItself(filter, search, context)
        ? new Filter.OrPasted(filter, search.strip(), true)
        : filter;
  }

  /**
   * Whether it could be a line, such as {@code java -jar app.jar}, that its own syntax would not
   * find. A search by time is taken as syntax, so that it always prunes.
   */
  private static boolean mayMissItself(Filter filter, String search, SearchContext context) {
    boolean hasPlainWord =
        filter instanceof Filter.All all
            && all.parts().stream().anyMatch(SearchParser::isPlainWord);
    return (hasPlainWord || NOT_BEFORE_A_WORD.matcher(search).find())
        && (search.contains("\\") || filter.hasNegation() || filter.looksBeyondText())
        && filter.terms().stream()
            .noneMatch(
                term ->
                    term.target() instanceof Target.Field field && context.isTime(field.name()));
  }

  private static boolean isPlainWord(Filter filter) {
    return filter instanceof Filter.Term term
        && term.target() instanceof Target.Text
        && term.test() instanceof ValueTest.Word;
  }

  private Filter alternatives(int depth) {
    List<Filter> alternatives = new ArrayList<>();
    do {
      alternatives.add(all(depth));
    } while (take(Kind.OR));
    return alternatives.size() == 1 ? alternatives.get(0) : new Filter.Any(alternatives);
  }

  private Filter all(int depth) {
    List<Filter> parts = new ArrayList<>();
    do {
      parts.add(operand(depth));
    } while (take(Kind.AND) || Set.of(Kind.TERM, Kind.NOT, Kind.OPEN).contains(peek().kind()));
    return parts.size() == 1 ? parts.get(0) : new Filter.All(parts);
  }

  private Filter operand(int depth) {
    Token token = peek();
    if (depth > MAX_DEPTH) {
      throw text.error(token.at(), "it is nested more deeply than " + MAX_DEPTH + " levels");
    }
    if (take(Kind.NOT)) {
      return new Filter.Not(operand(depth + 1));
    }
    if (take(Kind.OPEN)) {
      Filter group = alternatives(depth + 1);
      if (!take(Kind.CLOSE)) {
        throw text.error(token.at(), "this \"(\" is never closed");
      }
      return group;
    }
    if (!take(Kind.TERM)) {
      throw text.error(token.at(), "expected a word");
    }
    return requireNonNull(token.term());
  }

  private Token peek() {
    return tokens.get(next);
  }

  private boolean take(Kind kind) {
    boolean found = peek().kind() == kind;
    next += found ? 1 : 0;
    return found;
  }
}
