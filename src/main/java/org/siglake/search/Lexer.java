package org.siglake.search;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.search.Token.Kind;

/** Splits a search into operators, brackets and terms. Not thread-safe. */
final class Lexer {
  private static final String EXISTS = "_exists_";
  private static final String ANY_FIELD = "*";

  private static final Pattern SPACE = Pattern.compile("\\s++");
  private static final Pattern OPEN = Pattern.compile("\\((?!\\))");
  private static final Pattern CLOSE = Pattern.compile("\\)");
  private static final Pattern AND = Pattern.compile("AND(?![^\\s(])|&&(?!&)");
  private static final Pattern OR = Pattern.compile("OR(?![^\\s(])|\\|\\|(?!\\|)");

  /** A sign is an operator unless it starts a run of punctuation, such as an arrow. */
  private static final Pattern NOT =
      Pattern.compile(
          "NOT(?![^\\s(])|[-!](?![-!=])(?=[\\p{Punct}&&[^(\"*)]]*+[^\\s)])|!(?=\\s++[\\w(\"@])");

  private static final Pattern REQUIRED = Pattern.compile("\\+(?=[\\p{L}_@(\"])");
  private static final Pattern REQUIRED_BOUND = Pattern.compile("\\+(?=[<>\\d])");

  /** Not "Not", which is far more often the start of "Not Found". */
  private static final Pattern LOWER_CASE =
      Pattern.compile("(?<![^\\s()])(?:[aA]nd|[oO]r|not)(?![^\\s(])");

  private static final Pattern POSITION = Pattern.compile("\\[\\d{1,4}]");
  private static final Pattern SIGN_IN_NAME = Pattern.compile("[$#\\[]");

  private static final Pattern COMPARISON = Pattern.compile("[<>]=?\\s*+");

  private static final String NAME =
      "(?:[\\p{L}\\p{N}\\p{M}_.@/$#-]|" + POSITION + "|" + ValueReader.ESCAPE + ")";

  /** A colon before "//" or ":" is no operator, so that a URL and {@code std::vector} are words. */
  private static final Pattern FIELD =
      Pattern.compile(
          "(?:%s|(?<word>(?=[\\p{L}\\p{N}_@$#])%s++|\\*))".formatted(ValueReader.QUOTED, NAME)
              + "(?<before>\\s*+)(?=[:!=<>])(?<colon>:(?!:|//)\\s*+)?+"
              + "(?<sign>!=|<>|==?|[<>]=?|(?<=:)!|!(?=~))?+\\s*+(?:(?=[^)])|(?<=:[<>=]|:[<>!]=))");

  private static final Pattern NAME_WITH_STAR =
      Pattern.compile("[\\p{L}_@][\\w.@-]*+(?<=\\.)\\*:[^\\s:]");

  private final SearchText text;
  private final SearchContext context;
  private final Lookalikes lookalikes;
  private final ValueReader values;
  private final List<Token> tokens = new ArrayList<>();

  /** For each open bracket, the field of the terms within it. */
  private final Deque<Optional<Head>> brackets = new ArrayDeque<>();

  /**
   * A field and its operator.
   *
   * @param tight whether it is syntax in any table: a name that could be a field's, and a colon
   */
  private record Head(Target target, String operator, boolean negated, boolean tight) {
    @Nullable String field() {
      return target instanceof Target.Field field ? field.name() : null;
    }
  }

  Lexer(SearchText text, SearchContext context) {
    this.text = text;
    this.context = context;
    this.lookalikes = new Lookalikes(text, context);
    this.values = new ValueReader(text, context, lookalikes);
  }

  List<Token> tokens() {
    text.skip(SPACE);
    while (text.hasMore()) {
      next(brackets.isEmpty() ? Optional.empty() : brackets.peek());
      text.skip(SPACE);
    }
    tokens.add(new Token(Kind.END, text.at()));
    return tokens;
  }

  private void next(Optional<Head> outer) {
    int start = text.at();
    outer.ifPresent(head -> lookalikes.inBrackets());
    if (!text.skip(REQUIRED) && outer.isPresent()) {
      text.skip(REQUIRED_BOUND);
    }
    if (text.skip(OPEN)) {
      open(outer, start);
    } else if (text.skip(CLOSE)) {
      brackets.poll();
      tokens.add(new Token(Kind.CLOSE, start));
    } else if (text.skip(AND)) {
      tokens.add(new Token(Kind.AND, start));
    } else if (text.skip(OR)) {
      tokens.add(new Token(Kind.OR, start));
    } else if (text.skip(NOT)) {
      tokens.add(new Token(Kind.NOT, start));
    } else if (outer.isPresent() || !takeFieldTerm()) {
      boolean lowerCase = text.sees(LOWER_CASE);
      Filter term = outer.map(this::termInBrackets).orElseGet(this::termInText);
      Kind kind = lowerCase ? Kind.valueOf(text.since(start).toUpperCase(Locale.ROOT)) : Kind.TERM;
      tokens.add(new Token(kind, start, term, outer.map(Head::field).orElse(null)));
    }
  }

  private void open(Optional<Head> head, int start) {
    brackets.push(head);
    tokens.add(new Token(Kind.OPEN, start, null, head.map(Head::field).orElse(null)));
  }

  private Filter termInText() {
    int start = text.at();
    if (text.sees(NAME_WITH_STAR)) {
      throw starInName(start);
    }
    lookalikes.inText();
    Optional<ValueTest> comparison = lookalikes.comparison();
    ValueTest test = values.inText();
    Filter term = new Filter.Term(new Target.Text(), test);
    if (comparison.isPresent()) {
      return new Filter.All(List.of(term, new Filter.Term(new Target.Text(), comparison.get())));
    }
    return test instanceof ValueTest.Wildcard
        ? new Filter.OrPasted(term, text.since(start), true)
        : term;
  }

  private Filter termInBrackets(Head head) {
    int start = text.at();
    lookalikes.refuseCommas(head.field());
    Matcher comparison = text.take(COMPARISON);
    Filter.Term term =
        term(head, comparison == null ? head.operator() : comparison.group().strip());
    Optional<String> misfit = misfit(term);
    if (misfit.isPresent()) {
      throw text.error(start, misfit.get());
    }
    return term;
  }

  /** Reads nothing, and returns false, if what comes is text. */
  private boolean takeFieldTerm() {
    int start = text.at();
    Head head = head();
    if (head == null) {
      text.moveTo(start);
      return false;
    }
    if (text.skip(OPEN)) {
      if (head.negated()) {
        tokens.add(new Token(Kind.NOT, start));
      }
      open(Optional.of(head), start);
      return true;
    }
    int valueStart = text.at();
    Filter.Term term = term(head, head.operator());
    Optional<String> misfit = misfit(term);
    // "status: failed" is a line of text where the column has numbers. "status >= 5xx" is a slip.
    if (misfit.isPresent() && !head.tight() && !(term.test() instanceof ValueTest.Range)) {
      context.doubt(misfit.get() + ".");
      text.moveTo(start);
      return false;
    }
    if (misfit.isPresent()) {
      throw text.error(valueStart, misfit.get());
    }
    if (!head.tight() && term.test() instanceof ValueTest.Word) {
      lookalikes.afterWord(head.field());
    }
    Filter syntax = head.negated() ? new Filter.Not(term) : term;
    tokens.add(new Token(Kind.TERM, start, orPasted(head, term, syntax, start), head.field()));
    return true;
  }

  /** No other reading is given to a range of times, so that it always prunes. */
  private Filter orPasted(Head head, Filter.Term term, Filter syntax, int start) {
    String name = head.field();
    ValueTest test = term.test();
    if (name == null
        || (context.isTime(name) && (head.tight() || test instanceof ValueTest.Range))
        || (head.tight() && context.isColumn(name))) {
      return syntax;
    }
    if (head.tight() && test instanceof ValueTest.Exists) {
      return syntax;
    }
    boolean verbatim = !head.tight() || head.negated() || !test.isOfWords();
    return new Filter.OrPasted(syntax, text.since(start), verbatim);
  }

  /** {@code items[0].sku} is {@code items.0.sku}. */
  private static String nameOf(String word) {
    return ValueReader.unescape(
        POSITION.matcher(word).replaceAll(step -> "." + step.group().replaceAll("\\D", "")));
  }

  private @Nullable Head head() {
    Matcher found = text.take(FIELD);
    if (found == null || (found.group("colon") == null && found.group("sign") == null)) {
      return null;
    }
    String word = found.group("word");
    String sign = requireNonNullElse(found.group("sign"), ":");
    boolean negated = Set.of("!=", "<>", "!").contains(sign);
    String operator = sign.equals("!") ? ":" : (negated || sign.equals("==") ? "=" : sign);
    boolean colon = found.group("before").isEmpty() && ":".equals(found.group("colon"));
    if (ANY_FIELD.equals(word)) {
      return colon ? new Head(new Target.AnyField(), operator, negated, true) : null;
    }
    String name = word == null ? ValueReader.unquote(found.group(1)) : nameOf(word);
    if (name.equals(EXISTS)) {
      return sign.equals(":") ? new Head(new Target.AnyField(), EXISTS, false, true) : null;
    }
    if (colon && name.contains("*")) {
      throw starInName(found.start());
    }
    if (name.codePoints().noneMatch(Character::isLetter)) {
      return null;
    }
    boolean tight =
        colon
            && (word == null
                || !(Character.isDigit(word.codePointAt(0)) || SIGN_IN_NAME.matcher(word).find()));
    return tight || context.hasField(name)
        ? new Head(new Target.Field(name), operator, negated, tight)
        : null;
  }

  private SiglakeException starInName(int start) {
    return text.error(start, "the name of a field takes no star. For any field, write *:value");
  }

  private Filter.Term term(Head head, String operator) {
    return operator.equals(EXISTS)
        ? new Filter.Term(new Target.Field(values.name()), new ValueTest.Exists())
        : new Filter.Term(head.target(), values.inField(operator));
  }

  private Optional<String> misfit(Filter.Term term) {
    return term.target() instanceof Target.Field field
        ? context.misfit(field.name(), term.test())
        : Optional.empty();
  }
}
