package org.siglake.sql.plan.search;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN_OR_EQUAL;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.json.JsonText;
import org.siglake.search.TimeValue;
import org.siglake.search.ValueTest;
import org.siglake.search.ValueTest.Bound;
import org.siglake.search.ValueTest.Range;
import org.siglake.sql.text.TextMatch;
import org.siglake.sql.text.TextMatch.Mode;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.MatchOperator;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;
import org.siglake.tokenizer.Tokenizer;

/** The SQL for a {@link ValueTest} on one value, by the value's type. */
record ValueConditions(ZonedDateTime now, SqlParserPos position) {
  static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,38}(\\.[0-9]{1,38})?");

  private static final Pattern ANY_NUMBER =
      Pattern.compile("[-+]?(\\d{1,38}(\\.\\d{0,38})?|\\.\\d{1,38})([eE][-+]?1?\\d)?");

  /** What was meant as a number or a time, and so must not be compared by its spelling. */
  private static final Pattern QUANTITY =
      Pattern.compile("(?s)[-+]?[\\d.,]*\\d ?[\\p{L}%_].*|\\d++(,\\d++)++|now[-+/].*");

  /** More digits than a double keeps, as in an id or a time in nanoseconds. */
  private static final Pattern LONG_WHOLE = Pattern.compile("-?\\d{16,28}");

  private static final Pattern PRINTABLE = Pattern.compile("[ -\\[\\]-~]*");
  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern TRUE = Pattern.compile("(?i)t(rue)?|y(es)?|1");
  private static final Pattern FALSE = Pattern.compile("(?i)f(alse)?|no?|0");

  /** Why no value of a type can pass a test, as the end of a sentence on the field. */
  Optional<String> misfit(ValueType type, ValueTest test) {
    if (type == ValueType.TEXT) {
      return test.operands().stream()
          .filter(bound -> test instanceof Range && QUANTITY.matcher(bound).matches())
          .filter(bound -> !fits(ValueType.NUMBER, bound) && !fits(ValueType.TIME, bound))
          .map(
              bound ->
                  "cannot be compared with \"%s\": write a number with no unit, or a time such as %s"
                      .formatted(bound, TimeValue.EXAMPLES))
          .findFirst();
    }
    String holds =
        switch (type) {
          case NUMBER -> "holds numbers";
          case TIME -> "holds times, such as " + TimeValue.EXAMPLES;
          case BOOLEAN -> "holds true or false";
          default -> "holds bytes, which only a word in ASCII can name";
        };
    if (test instanceof ValueTest.Exists || (type == ValueType.NUMBER && hasStar(test))) {
      return Optional.empty();
    }
    if (test.operands().isEmpty()) {
      return Optional.of(holds + ", and so has nothing that such a pattern could match");
    }
    return test.operands().stream()
        .filter(operand -> !fits(type, operand))
        .map(operand -> "%s, and \"%s\" is not one".formatted(holds, operand))
        .findFirst();
  }

  /** As {@link #of}, for a value that a place has, or an element of an array there. */
  Optional<SqlNode> at(SqlNode value, FieldLocation place, ValueTest test) {
    Tokenizer tokenizer = place.tokenizer();
    if (isNumberInJson(place, test)) {
      return Optional.of(spellsNumber(value, test.operands().get(0)));
    }
    if (place.path() != null
        && test instanceof ValueTest.Phrase phrase
        && NUMBER.matcher(phrase.text()).matches()) {
      return Optional.of(isOrMentionsNumber(value, tokenizer, phrase.text()));
    }
    if (place.path() != null
        && test instanceof ValueTest.Wildcard wildcard
        && CharMatcher.is('*').trimFrom(wildcard.pattern()).contains("*")) {
      // As on a keyword of Elasticsearch, a star may also cover several words of the value.
      ValueTest whole = new ValueTest.Like(wildcard.pattern());
      return Optional.of(Trees.or(ofText(value, tokenizer, test), ofText(value, tokenizer, whole)));
    }
    if (test instanceof ValueTest.Exists && place.holdsArrays()) {
      return Optional.of(isMoreThanAnEmptyArray(value));
    }
    if (place.type() == ValueType.TEXT && namesADay(test)) {
      SqlNode time = Trees.tryCast(value, CastType.TIMESTAMP);
      SqlNode onTheDay = within(time, ValueType.TIME, only(test.operands().get(0)));
      return Optional.of(Trees.or(ofText(value, tokenizer, test), onTheDay));
    }
    return of(value, place.type(), tokenizer, test);
  }

  static boolean isNumberInJson(FieldLocation place, ValueTest test) {
    return place.path() != null
        && test instanceof ValueTest.Word word
        && NUMBER.matcher(word.text()).matches();
  }

  /** Nothing if the test is a {@link #misfit}. */
  Optional<SqlNode> of(SqlNode value, ValueType type, Tokenizer tokenizer, ValueTest test) {
    if (misfit(type, test).isPresent()) {
      return Optional.empty();
    }
    if (test instanceof ValueTest.Exists) {
      return Optional.of(Trees.call(SqlStdOperatorTable.IS_NOT_NULL, value));
    }
    if (type == ValueType.TEXT) {
      return Optional.of(ofText(value, tokenizer, test));
    }
    if (hasStar(test)) {
      return Optional.of(ofText(Trees.cast(value, CastType.TEXT), Tokenizer.RAW, test));
    }
    if (test instanceof Range range) {
      return Optional.of(within(value, type, range));
    }
    String wanted = test.operands().get(0);
    return Optional.of(
        type == ValueType.TIME
            ? within(value, type, only(wanted))
            : Trees.call(SqlStdOperatorTable.EQUALS, value, literal(type, wanted)));
  }

  /**
   * As a phrase, 5 would be found in 0.5 and in -5, and by value the version 1.1 would be 1.10. So
   * it goes by its text, but for the ".0" that some loggers add to a whole number.
   */
  private SqlNode spellsNumber(SqlNode text, String number) {
    String whole = number.replaceFirst("\\.0$", "");
    SqlNodeList spellings = SqlNodeList.of(quoted(number));
    if (!whole.contains(".")) {
      spellings.add(quoted(whole.equals(number) ? whole + ".0" : whole));
    }
    // OTLP's doubles are stored as Java prints them.
    String printed = Double.toString(Double.parseDouble(number));
    if (printed.contains("E") && new BigDecimal(printed).compareTo(new BigDecimal(number)) == 0) {
      spellings.add(quoted(printed));
    }
    return Trees.call(SqlStdOperatorTable.IN, text, spellings);
  }

  /** A number in quotes: a phrase in a text, but the whole of a value that is a number. */
  private SqlNode isOrMentionsNumber(SqlNode text, Tokenizer tokenizer, String number) {
    SqlNode isProse = Trees.call(SqlStdOperatorTable.IS_NULL, Trees.tryCast(text, CastType.DOUBLE));
    return Trees.or(
        spellsNumber(text, number),
        Trees.and(match(text, Mode.PHRASE, tokenizer, number), isProse));
  }

  private SqlNode isMoreThanAnEmptyArray(SqlNode text) {
    return Trees.and(
        Trees.call(SqlStdOperatorTable.IS_NOT_NULL, text),
        Trees.call(SqlStdOperatorTable.NOT_EQUALS, text, quoted("[]")));
  }

  private boolean namesADay(ValueTest test) {
    return test.isOfWords()
        && test.operands().stream()
            .anyMatch(day -> DAY.matcher(day).matches() && fits(ValueType.TIME, day));
  }

  /** The same test of the whole value, with what it names changed by a function. */
  static ValueTest whole(ValueTest test, UnaryOperator<String> change) {
    if (test instanceof ValueTest.Prefix prefix) {
      return new ValueTest.Like(change.apply(prefix.text()) + "*");
    }
    if (test instanceof ValueTest.Wildcard wildcard) {
      return new ValueTest.Like(change.apply(wildcard.pattern()));
    }
    if (test instanceof ValueTest.Like like) {
      return new ValueTest.Like(change.apply(like.pattern()));
    }
    return test instanceof ValueTest.OfOneValue one
        ? new ValueTest.Equals(change.apply(one.text()))
        : test;
  }

  private SqlNode ofText(SqlNode text, Tokenizer tokenizer, ValueTest test) {
    if (test instanceof Range range) {
      return textWithin(text, range);
    }
    if (test instanceof ValueTest.Contains contains) {
      return Trees.call("contains", text, quoted(contains.text()));
    }
    if (test instanceof ValueTest.InNetwork in) {
      SqlNode network = quoted(in.network().encode());
      return SearchOperator.call(SearchOperator.Name.IN_NETWORK, position, text, network);
    }
    if (test instanceof ValueTest.Prefix prefix) {
      return match(text, Mode.PREFIX, tokenizer, prefix.text());
    }
    if (test instanceof ValueTest.Wildcard wildcard) {
      return match(text, Mode.WILDCARD, tokenizer, wildcard.pattern());
    }
    if (test instanceof ValueTest.Like like) {
      String start = like.pattern().substring(0, like.pattern().indexOf('*'));
      return start.length() == like.pattern().length() - 1
          ? match(text, Mode.PREFIX, Tokenizer.RAW, start)
          : match(text, Mode.WILDCARD, Tokenizer.RAW, like.pattern());
    }
    Tokenizer by = test instanceof ValueTest.Equals ? Tokenizer.RAW : tokenizer;
    return match(text, Mode.PHRASE, by, test.operands().get(0));
  }

  /** What has no word in it can only be compared with the whole value. */
  private SqlNode match(SqlNode text, Mode mode, Tokenizer tokenizer, String query) {
    Tokenizer by = Tokenizer.DEFAULT.tokens(query).isEmpty() ? Tokenizer.RAW : tokenizer;
    SqlNode typed = MatchOperator.condition(text, new TextMatch(mode, by, query), position);
    // A piece that is pasted from a line of JSON still has the escapes that the row's words lack.
    TextMatch unescaped = new TextMatch(mode, by, JsonText.unescape(query));
    if (by == Tokenizer.RAW
        || unescaped.phrases().isEmpty()
        || by.tokens(unescaped.query()).equals(by.tokens(query))) {
      return typed;
    }
    SqlNode pasted =
        Trees.and(
            MatchOperator.condition(text, unescaped, position),
            Trees.call("contains", text, quoted(query)));
    return Trees.or(typed, pasted);
  }

  /** Text is compared as what the bounds are: numbers, times, or else text. */
  private SqlNode textWithin(SqlNode text, Range range) {
    if (range.operands().stream().allMatch(bound -> fits(ValueType.NUMBER, bound))) {
      boolean manyDigits = range.operands().stream().anyMatch(LONG_WHOLE.asMatchPredicate());
      SqlNode number = Trees.tryCast(text, manyDigits ? CastType.DECIMAL : CastType.DOUBLE);
      return Trees.and(
          within(number, ValueType.NUMBER, range),
          Trees.call("isfinite", Trees.tryCast(text, CastType.DOUBLE)));
    }
    if (range.operands().stream().allMatch(bound -> fits(ValueType.TIME, bound))) {
      return within(Trees.tryCast(text, CastType.TIMESTAMP), ValueType.TIME, range);
    }
    SqlNode isArray = Trees.call("starts_with", text, quoted("["));
    return Trees.and(
        within(text, ValueType.TEXT, range), Trees.call(SqlStdOperatorTable.NOT, isArray));
  }

  private SqlNode within(SqlNode value, ValueType type, Range range) {
    List<SqlNode> ends = new ArrayList<>();
    if (range.lower() != null) {
      ends.add(beyond(value, type, range.lower(), /* lower= */ true));
    }
    if (range.upper() != null) {
      ends.add(beyond(value, type, range.upper(), /* lower= */ false));
    }
    return Trees.and(ends);
  }

  private SqlNode beyond(SqlNode value, ValueType type, Bound bound, boolean lower) {
    if (type == ValueType.TIME) {
      TimeValue time = TimeValue.parse(bound.value(), now).orElseThrow();
      Instant edge = bound.inclusive() == lower ? time.start() : time.end();
      SqlNode constant = Trees.cast(quoted(edge.toString()), CastType.TIMESTAMP);
      return Trees.call(lower ? GREATER_THAN_OR_EQUAL : LESS_THAN, value, constant);
    }
    SqlOperator strict = lower ? GREATER_THAN : LESS_THAN;
    SqlOperator loose = lower ? GREATER_THAN_OR_EQUAL : LESS_THAN_OR_EQUAL;
    return Trees.call(bound.inclusive() ? loose : strict, value, literal(type, bound.value()));
  }

  private boolean fits(ValueType type, String operand) {
    return switch (type) {
      case NUMBER -> ANY_NUMBER.matcher(operand).matches();
      case TIME -> TimeValue.parse(operand, now).isPresent();
      case BOOLEAN -> TRUE.matcher(operand).matches() || FALSE.matcher(operand).matches();
      default -> PRINTABLE.matcher(operand).matches();
    };
  }

  private SqlNode literal(ValueType type, String text) {
    return switch (type) {
      case NUMBER -> SqlLiteral.createExactNumeric(new BigDecimal(text).toPlainString(), position);
      case BOOLEAN -> SqlLiteral.createBoolean(TRUE.matcher(text).matches(), position);
      default -> quoted(text);
    };
  }

  private SqlNode quoted(String text) {
    return Trees.literal(text, position);
  }

  private static Range only(String value) {
    return new Range(new Bound(value, true), new Bound(value, true));
  }

  private static boolean hasStar(ValueTest test) {
    return test instanceof ValueTest.Prefix
        || test instanceof ValueTest.Wildcard
        || test instanceof ValueTest.Like;
  }
}
