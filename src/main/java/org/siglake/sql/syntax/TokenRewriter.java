package org.siglake.sql.syntax;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.CONCAT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.DECIMAL_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.FROM;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.GROUP;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.LBRACKET;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.ORDER;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.RBRACKET;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.SELECT;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.UNSIGNED_INTEGER_LITERAL;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.WITHIN;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.babel.Token;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;

/**
 * Turns PostgreSQL's special forms into plain function calls that Calcite's grammar accepts. Each
 * new token takes the position of the one that it stands for, so errors point at the caller's text.
 *
 * <p>A postfix form becomes a subscript, which binds as tightly as it should: {@code x::int} is
 * {@code x[$cast('INTEGER')]}, and the {@link Normalizer} moves {@code x} inside. An operator
 * borrows the precedence of {@code ||} likewise: {@code a ? b} is {@code a || $jsonb_exists() ||
 * b}.
 */
final class TokenRewriter {
  static final String POSTFIX_MARK = "$";
  static final String ANY_PATTERN = "$any";
  static final String ALL_PATTERNS = "$all";

  static final String ORDINALITY = "$ordinality";
  private static final String FILLER = "$filler";
  static final String ALL_KEYS = "$all_keys";

  /** The function for each operator that Calcite lacks. The longer operators come first. */
  private static final List<Map.Entry<String, String>> OPERATORS =
      List.of(
          Map.entry("@ >", "jsonb_contains"),
          Map.entry("< @", "jsonb_contained"),
          Map.entry("? |", "jsonb_exists_any"),
          Map.entry("? &", "jsonb_exists_all"),
          Map.entry("?", "jsonb_exists"));

  private static final Pattern PATH = Pattern.compile("'\\{([^{}\"\\\\]+)}'");

  private static final Set<String> TIME_UNITS =
      Keywords.words("microsecond millisecond second minute hour day week month quarter year");

  private final SqlText text;
  private final List<Token> output = new ArrayList<>();

  /** For each open bracket, the function or keyword before it, or "select" for a subquery. */
  private final Deque<String> brackets = new ArrayDeque<>(List.of(""));

  private int at;

  private TokenRewriter(SqlText text) {
    this.text = text;
  }

  /** The result ends with the end marker. */
  static List<Token> rewrite(SqlText text) {
    TokenRewriter rewriter = new TokenRewriter(text);
    while (rewriter.at < text.size()) {
      if (!rewriter.postfixForm()
          && !rewriter.operator()
          && !rewriter.clause()
          && !rewriter.setFunction()
          && !rewriter.patternList()
          && !rewriter.argumentKeyword()
          && !rewriter.constant()) {
        rewriter.plainToken();
      }
      rewriter.at++;
    }
    rewriter.emit(EOF, "");
    return rewriter.output;
  }

  /** The arguments that the caller has written. */
  static List<SqlNode> arguments(SqlCall call) {
    return call.getOperandList().stream().filter(argument -> !isMark(argument, FILLER)).toList();
  }

  static boolean isMark(SqlNode node, String mark) {
    return node instanceof SqlIdentifier name && name.names.equals(List.of(mark));
  }

  private boolean postfixForm() {
    if (word(0).equals("::")) {
      openPostfix("cast");
      at++;
      type();
    } else if (word(0).equals("->")) {
      keyOrElement();
    } else if (word(0).equals("#") && word(1).startsWith(">")) {
      openPostfix("attr_get");
      at += word(2).equals(">") ? 3 : 2;
      path();
    } else if (phrase(3).equals("at time zone")) {
      openPostfix("at_time_zone");
      at += 3;
      string("a time zone");
    } else {
      return false;
    }
    closePostfix();
    return true;
  }

  /** {@code ->'key'} or {@code ->0}, and the same with {@code ->>}. */
  private void keyOrElement() {
    int arrow = word(1).equals(">") ? 2 : 1;
    boolean negative = word(arrow).equals("-");
    boolean element = text.token(at + arrow + (negative ? 1 : 0)).kind == UNSIGNED_INTEGER_LITERAL;
    String key = JsonPaths.isPath(text.token(at + arrow)) ? "json_value" : "attr_get";
    openPostfix(element ? "json_array_element_text" : key);
    at += arrow;
    if (!element) {
      expect(QUOTED_STRING, "a key in single quotes, or the number of an element");
    } else if (negative) {
      plainToken();
      at++;
    }
    plainToken();
  }

  /** Reads {@code '{a,b}'} and writes {@code 'a.b'}. */
  private void path() {
    Matcher path = PATH.matcher(text.token(at).image);
    if (!path.matches()) {
      throw SqlErrors.at(text.token(at), "Expected a path of unquoted keys, such as '{a,b}'.");
    }
    List<String> keys = Stream.of(path.group(1).split(",", -1)).map(String::strip).toList();
    if (keys.stream().anyMatch(key -> key.matches("-?[0-9]+"))) {
      throw SqlErrors.at(
          text.token(at),
          "A number in a path is not supported. Write ->0 for an element, or ->'0' for a key.");
    }
    emit(QUOTED_STRING, "'" + String.join(".", keys) + "'");
  }

  private boolean operator() {
    if (!Set.of("@", "<", "?").contains(word(0))) {
      return false;
    }
    for (Map.Entry<String, String> operator : OPERATORS) {
      int signs = operator.getKey().contains(" ") ? 2 : 1;
      if (phrase(signs).equals(operator.getKey())) {
        emit(CONCAT, "||");
        openCall(POSTFIX_MARK + operator.getValue());
        emit(RPAREN, ")");
        at += signs - 1;
        emit(CONCAT, "||");
        return true;
      }
    }
    return false;
  }

  /** The clauses that Calcite lacks leave a mark, which the {@link Normalizer} looks for. */
  private boolean clause() {
    if (word(-1).equals("select") && phrase(3).equals("distinct on (")) {
      emit(IDENTIFIER, Functions.DISTINCT_ON);
      at += 2;
      emit(LPAREN, "(");
      brackets.push(Functions.DISTINCT_ON);
    } else if (word(0).equals(")") && brackets.element().equals(Functions.DISTINCT_ON)) {
      plainToken();
      emit(COMMA, ",");
    } else if (word(0).equals(")") && phrase(3).equals(") with ordinality")) {
      emit(COMMA, ",");
      emit(IDENTIFIER, ORDINALITY);
      plainToken();
      at += 2;
    } else if (word(0).equals("all") && word(-2).equals("group") && !startsKey(at + 1)) {
      emit(IDENTIFIER, ALL_KEYS);
    } else {
      return false;
    }
    return true;
  }

  /** In FROM, Calcite takes {@code f(g(x))} for a table and its columns, so a filler goes first. */
  private boolean setFunction() {
    if (word(0).equals("lateral")) {
      // A function is lateral whether it says so or not.
      return !word(1).equals("(") && word(2).equals("(");
    }
    if (!Set.of("from", "join", "lateral", ",").contains(word(-1))
        || !SetFunctions.has(word(0))
        || !word(1).equals("(")
        || word(2).equals(")")) {
      return false;
    }
    plainToken();
    at++;
    plainToken();
    emit(IDENTIFIER, FILLER);
    emit(COMMA, ",");
    return true;
  }

  private boolean startsKey(int index) {
    return text.startsOperand(index) && !text.word(index).equals("qualify");
  }

  /** The ANY or ALL after LIKE becomes a call, which the {@link CallResolver} spells out. */
  private boolean patternList() {
    if (!Set.of("like", "ilike").contains(word(-1))
        || !Set.of("any (", "some (", "all (").contains(phrase(2))) {
      return false;
    }
    emit(IDENTIFIER, word(0).equals("all") ? ALL_PATTERNS : ANY_PATTERN);
    return true;
  }

  /** The keywords that some functions have in place of commas. */
  private boolean argumentKeyword() {
    String function = brackets.element();
    switch (function + " " + word(0)) {
      case "cast as", "try_cast as" -> {
        emit(COMMA, ",");
        at++;
        type();
      }
      case "extract from", "substring from for", "position in" -> emit(COMMA, ",");
      case "substring from" -> {
        emit(COMMA, ",");
        // A FOR that follows has its start already.
        brackets.pop();
        brackets.push("substring from");
      }
      case "substring for" -> {
        emit(COMMA, ",");
        emit(UNSIGNED_INTEGER_LITERAL, "1");
        emit(COMMA, ",");
      }
      default -> {
        if (function.equals("extract") && word(-1).equals("(") && !word(0).endsWith("'")) {
          emitString(word(0));
        } else if (phrase(2).equals("order by") && Functions.isAggregate(function)) {
          orderInsideAggregate();
        } else {
          return false;
        }
      }
    }
    return true;
  }

  /** {@code f(x ORDER BY y)} becomes {@code f(x) WITHIN GROUP (ORDER BY y)}. */
  private void orderInsideAggregate() {
    emit(RPAREN, ")");
    emit(WITHIN, "within");
    emit(GROUP, "group");
    emit(LPAREN, "(");
    emit(ORDER, "order");
  }

  private boolean constant() {
    if (word(-1).equals(".") || word(-1).equals("as")) {
      return false;
    }
    if (Set.of("current_timestamp", "current_date").contains(word(0)) && !word(1).equals("(")) {
      openCall(word(0));
      emit(RPAREN, ")");
      return true;
    }
    int words = typeWords();
    int kind = text.token(at + words).kind;
    boolean interval = word(0).equals("interval");
    boolean amount = kind == UNSIGNED_INTEGER_LITERAL || kind == DECIMAL_NUMERIC_LITERAL;
    if (words == 0 || !(kind == QUOTED_STRING || (interval && amount))) {
      return false;
    }
    typedLiteral(words);
    return true;
  }

  /** {@code DATE '2026-01-31'}, {@code INTERVAL '2 hours'} or {@code INTERVAL '2' HOUR}. */
  private void typedLiteral(int typeWords) {
    String type = phrase(typeWords);
    String value = text.token(at + typeWords).image.replaceAll("^'|'$", "").replace("''", "'");
    String unit = word(typeWords + 1);
    boolean hasUnit = type.equals("interval") && TIME_UNITS.contains(unit.replaceFirst("s$", ""));
    emitString(hasUnit ? value + " " + unit : value);
    openPostfix("cast");
    at += hasUnit ? typeWords + 1 : typeWords;
    emitString(type);
    closePostfix();
  }

  private void plainToken() {
    Token token = text.token(at);
    if (SqlText.bracket(token) > 0) {
      brackets.push(word(-1));
    } else if (SqlText.bracket(token) < 0 && brackets.size() > 1) {
      brackets.pop();
    } else if (token.kind == SELECT) {
      brackets.pop();
      brackets.push("select");
    }
    boolean inWindow = Set.of("over", "as").contains(brackets.element());
    boolean name = Keywords.isName(text, at, inWindow) && !isKeywordTrim();
    emit(name ? IDENTIFIER : token.kind, token.image);
  }

  /** Whether this is {@code trim(... FROM x)}, which only Calcite's own rule for TRIM reads. */
  private boolean isKeywordTrim() {
    if (!phrase(2).equals("trim (")) {
      return false;
    }
    int depth = 1;
    for (int i = at + 2; depth > 0 && i < text.size(); i++) {
      if (depth == 1 && text.token(i).kind == FROM) {
        return true;
      }
      depth += SqlText.bracket(text.token(i));
    }
    return false;
  }

  /** Reads a type and writes it as arguments: its name, then its precision and scale if any. */
  private void type() {
    int words = typeWords();
    if (words == 0) {
      throw SqlErrors.at(text.token(at), CastType.unknown(text.token(at).image));
    }
    String name = phrase(words);
    at += words - 1;
    emitString(name);
    if (word(1).equals("[") && word(2).equals("]")) {
      throw SqlErrors.at(
          text.token(at), "There is no cast to an array. Write ARRAY['a', 'b'] with none.");
    }
    if (word(1).equals("(")) {
      do {
        at += 2;
        expect(UNSIGNED_INTEGER_LITERAL, "a whole number");
        emit(COMMA, ",");
        emit(UNSIGNED_INTEGER_LITERAL, word(0));
      } while (word(1).equals(","));
      at++;
      expect(RPAREN, "\")\"");
    }
  }

  /** The number of words in the longest name of a type that starts here. */
  private int typeWords() {
    int words =
        CastType.named(word(0)).isPresent() || word(0).equals("character") ? CastType.MAX_WORDS : 0;
    while (words > 0 && CastType.named(phrase(words)).isEmpty()) {
      words--;
    }
    return words;
  }

  private void string(String what) {
    expect(QUOTED_STRING, what + " in single quotes");
    emit(QUOTED_STRING, text.token(at).image);
  }

  private void expect(int kind, String what) {
    if (text.token(at).kind != kind) {
      throw SqlErrors.at(text.token(at), "Expected " + what + ".");
    }
  }

  private void openPostfix(String function) {
    emit(LBRACKET, "[");
    openCall(POSTFIX_MARK + function);
  }

  private void closePostfix() {
    emit(RPAREN, ")");
    emit(RBRACKET, "]");
  }

  private void openCall(String function) {
    emit(IDENTIFIER, function);
    emit(LPAREN, "(");
  }

  private void emitString(String value) {
    emit(QUOTED_STRING, SqlText.literal(value));
  }

  private void emit(int kind, String image) {
    output.add(SqlText.standIn(text.token(at), kind, image));
  }

  private String word(int offset) {
    return text.word(at + offset);
  }

  private String phrase(int words) {
    return IntStream.range(0, words).mapToObj(this::word).collect(Collectors.joining(" "));
  }
}
