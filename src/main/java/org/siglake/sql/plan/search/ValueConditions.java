package org.siglake.sql.plan.search;

import java.math.BigDecimal;
import java.time.Instant;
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
import org.siglake.sql.syntax.CastType;
import org.siglake.sql.syntax.Trees;
import org.siglake.sql.syntax.ValueType;
import org.siglake.sql.syntax.function.Functions;
import org.siglake.sql.text.TextMatch;
import org.siglake.sql.text.TextMatch.Mode;
import org.siglake.tokenizer.Tokenizer;

/** The SQL for a {@link ValueTest} on one value, by the value's type. */
final class ValueConditions {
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

  private final Instant now;
  private final SqlParserPos position;

  ValueConditions(Instant now, SqlParserPos position) {
    this.now = now;
    this.position = position;
  }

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

  /** Nothing if the test is a {@link #misfit}. */
  Optional<SqlNode> of(SqlNode value, ValueType type, Tokenizer tokenizer, ValueTest test) {
    if (misfit(type, test).isPresent()) {
      return Optional.empty();
    }
    if (test instanceof ValueTest.Exists) {
      return Optional.of(SqlStdOperatorTable.IS_NOT_NULL.createCall(position, value));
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
            : SqlStdOperatorTable.EQUALS.createCall(position, value, literal(type, wanted)));
  }

  /**
   * As a phrase, 5 would be found in 0.5 and in -5, and by value the version 1.1 would be 1.10. So
   * it goes by its text, but for the ".0" that some loggers add to a whole number.
   */
  SqlNode spellsNumber(SqlNode text, String number) {
    String whole = number.replaceFirst("\\.0$", "");
    SqlNodeList spellings = SqlNodeList.of(Trees.literal(number, position));
    if (!whole.contains(".")) {
      spellings.add(Trees.literal(whole.equals(number) ? whole + ".0" : whole, position));
    }
    // OTLP's doubles are stored as Java prints them.
    String printed = Double.toString(Double.parseDouble(number));
    if (printed.contains("E") && new BigDecimal(printed).compareTo(new BigDecimal(number)) == 0) {
      spellings.add(Trees.literal(printed, position));
    }
    return SqlStdOperatorTable.IN.createCall(position, text, spellings);
  }

  /** A number in quotes: a phrase in a text, but the whole of a value that is a number. */
  SqlNode isOrMentionsNumber(SqlNode text, Tokenizer tokenizer, String number) {
    SqlNode isProse =
        SqlStdOperatorTable.IS_NULL.createCall(position, tryCast(text, CastType.DOUBLE));
    return SqlStdOperatorTable.OR.createCall(
        position,
        spellsNumber(text, number),
        SqlStdOperatorTable.AND.createCall(
            position, match(text, Mode.PHRASE, tokenizer, number), isProse));
  }

  SqlNode isMoreThanAnEmptyArray(SqlNode text) {
    return SqlStdOperatorTable.AND.createCall(
        position,
        SqlStdOperatorTable.IS_NOT_NULL.createCall(position, text),
        SqlStdOperatorTable.NOT_EQUALS.createCall(position, text, Trees.literal("[]", position)));
  }

  /** Any time on the day that a test names, for text that may be a time. */
  Optional<SqlNode> onTheDay(SqlNode text, ValueTest test) {
    return test.operands().stream()
        .filter(day -> test instanceof ValueTest.Word || test instanceof ValueTest.Phrase)
        .filter(day -> DAY.matcher(day).matches() && fits(ValueType.TIME, day))
        .map(day -> within(tryCast(text, CastType.TIMESTAMP), ValueType.TIME, only(day)))
        .findFirst();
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
      return Functions.call("contains", position, text, Trees.literal(contains.text(), position));
    }
    if (test instanceof ValueTest.InNetwork in) {
      SqlNode network = Trees.literal(in.network().encode(), position);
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
        SqlStdOperatorTable.AND.createCall(
            position,
            MatchOperator.condition(text, unescaped, position),
            Functions.call("contains", position, text, Trees.literal(query, position)));
    return SqlStdOperatorTable.OR.createCall(position, typed, pasted);
  }

  /** Text is compared as what the bounds are: numbers, times, or else text. */
  private SqlNode textWithin(SqlNode text, Range range) {
    if (range.operands().stream().allMatch(bound -> fits(ValueType.NUMBER, bound))) {
      boolean manyDigits = range.operands().stream().anyMatch(LONG_WHOLE.asMatchPredicate());
      SqlNode number = tryCast(text, manyDigits ? CastType.DECIMAL : CastType.DOUBLE);
      return SqlStdOperatorTable.AND.createCall(
          position,
          within(number, ValueType.NUMBER, range),
          Functions.call("isfinite", position, tryCast(text, CastType.DOUBLE)));
    }
    if (range.operands().stream().allMatch(bound -> fits(ValueType.TIME, bound))) {
      return within(tryCast(text, CastType.TIMESTAMP), ValueType.TIME, range);
    }
    SqlNode isArray = Functions.call("starts_with", position, text, Trees.literal("[", position));
    return SqlStdOperatorTable.AND.createCall(
        position,
        within(text, ValueType.TEXT, range),
        SqlStdOperatorTable.NOT.createCall(position, isArray));
  }

  private SqlNode within(SqlNode value, ValueType type, Range range) {
    List<SqlNode> ends = new ArrayList<>();
    if (range.lower() != null) {
      ends.add(beyond(value, type, range.lower(), /* lower= */ true));
    }
    if (range.upper() != null) {
      ends.add(beyond(value, type, range.upper(), /* lower= */ false));
    }
    return Trees.join(SqlStdOperatorTable.AND, ends);
  }

  private SqlNode beyond(SqlNode value, ValueType type, Bound bound, boolean lower) {
    if (type == ValueType.TIME) {
      TimeValue time = TimeValue.parse(bound.value(), now).orElseThrow();
      Instant edge = bound.inclusive() == lower ? time.start() : time.end();
      return (lower ? SqlStdOperatorTable.GREATER_THAN_OR_EQUAL : SqlStdOperatorTable.LESS_THAN)
          .createCall(
              position,
              value,
              Trees.cast(Trees.literal(edge.toString(), position), CastType.TIMESTAMP));
    }
    SqlOperator strict = lower ? SqlStdOperatorTable.GREATER_THAN : SqlStdOperatorTable.LESS_THAN;
    SqlOperator loose =
        lower ? SqlStdOperatorTable.GREATER_THAN_OR_EQUAL : SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
    return (bound.inclusive() ? loose : strict)
        .createCall(position, value, literal(type, bound.value()));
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
      default -> Trees.literal(text, position);
    };
  }

  SqlNode tryCast(SqlNode text, CastType type) {
    return Functions.call("try_cast", position, text, Trees.literal(type.name(), position));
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
