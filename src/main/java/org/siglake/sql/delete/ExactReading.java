package org.siglake.sql.delete;

import static java.util.Objects.requireNonNull;
import static org.siglake.sql.plan.search.DeleteFields.refusal;
import static org.siglake.sql.plan.search.DeleteFields.requireFullDate;

import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.sql.plan.Binder;
import org.siglake.sql.plan.ExpressionTypes;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.TenantTables;
import org.siglake.sql.plan.scan.TimeConstants;
import org.siglake.sql.plan.search.DeleteFields;
import org.siglake.sql.syntax.ParsedStatement;
import org.siglake.sql.text.TextMatch;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.MatchOperator;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;
import org.siglake.tokenizer.CharacterKind;
import org.siglake.tokenizer.Tokenizer;

/**
 * Plans a query that chooses rows to delete. A query may find more than its author meant, who then
 * sees it and asks again. This refuses whatever would be dropped, widened or guessed.
 */
public final class ExactReading {
  private static final Set<SqlKind> NEGATIONS =
      Set.of(SqlKind.NOT, SqlKind.IS_NOT_TRUE, SqlKind.IS_FALSE);
  private static final Set<SqlKind> CONNECTIVES =
      Set.of(SqlKind.AND, SqlKind.OR, SqlKind.IS_TRUE, SqlKind.IS_NOT_FALSE);

  private static final Pattern OPERATOR = Pattern.compile("\\b(AND|OR|NOT)\\b");

  /** A number alone, or with the "m" that is minutes here and months to many. */
  private static final Pattern UNCLEAR_INTERVAL =
      Pattern.compile("(?is)[-+.\\d\\s]*|(?!\\s*P).*\\d\\s*m(?!\\p{L}).*");

  private static final BigDecimal TOO_MANY_SECONDS = BigDecimal.TEN.pow(10);

  private static final BigDecimal LEAST_NANOS = BigDecimal.TEN.pow(17);

  private ExactReading() {}

  /** Takes a plain SELECT with a WHERE. */
  public static QueryPlan plan(
      ParsedStatement.Select query, TenantTables tables, TimeConstants times) {
    SqlSelect select = (SqlSelect) query.tree();
    select.setWhere(mark(requireNonNull(select.getWhere()), /* excluding= */ false));
    SqlNode where = requireNonNull(select.getWhere());
    boolean namesLevel = Trees.contains(where, ExactReading::namesDetectedLevel);
    QueryPlan plan = new QueryPlan(query, tables, times, new DeleteFields());
    if (namesLevel && plan.scans().get(0).view().mapping().field(LevelDetector.COLUMN).isEmpty()) {
      throw DeleteFields.guessedLevel(where.getParserPosition());
    }
    ExpressionTypes types = plan.types();
    Trees.forEach(plan.tree(), node -> check(node, types));
    return plan;
  }

  static boolean isNegation(SqlNode node) {
    return node.isA(NEGATIONS);
  }

  private static boolean namesDetectedLevel(SqlNode node) {
    return Trees.isColumn(node, LevelDetector.COLUMN)
        || (Functions.name(node).startsWith("field")
            && Trees.stringArgument((SqlCall) node, 0).equalsIgnoreCase(LevelDetector.COLUMN));
  }

  private static SqlNode mark(SqlNode node, boolean excluding) {
    if (isSearch(node)) {
      return DeleteFields.marked((SqlCall) node, excluding);
    }
    if (isNegation(node) || node.isA(CONNECTIVES)) {
      Trees.replaceChildren(node, child -> mark(child, excluding != isNegation(node)));
    } else if (Trees.contains(node, ExactReading::isSearch)) {
      throw refusal(
          node.getParserPosition(), "search() may be combined only with AND, OR and NOT.");
    }
    return node;
  }

  private static boolean isSearch(SqlNode node) {
    return Functions.name(node).equals("search");
  }

  private static void check(SqlNode node, ExpressionTypes types) {
    if (node instanceof SqlCall call) {
      if (call.getOperator() instanceof MatchOperator operator) {
        checkWords(operator.match(), call.getParserPosition());
      }
      if (Trees.isComparison(call)) {
        checkComparison(call, types);
        checkNumbers(call);
      }
      switch (Functions.name(call)) {
        case "cast", "try_cast" ->
            Trees.string(call.operand(0)).ifPresent(text -> checkCast(call, text));
        case "to_timestamp" -> checkSeconds(call.operand(0));
        default -> {}
      }
    }
  }

  private static void checkWords(TextMatch match, SqlParserPos position) {
    if (match.tokenizer() == Tokenizer.RAW) {
      return;
    }
    String query = match.query();
    OptionalInt dropped =
        query
            .codePoints()
            .filter(
                c -> CharacterKind.of(c) == CharacterKind.SEPARATOR && !Character.isWhitespace(c))
            .findFirst();
    if (match.mode() == TextMatch.Mode.PREFIX && !query.equals(query.stripTrailing())) {
      dropped = OptionalInt.of(' ');
    }
    if (dropped.isPresent()) {
      throw refusal(
          position,
          ("a search for words drops the \"%s\" of '%s', and so finds other text too. Compare a"
                  + " whole value, with = or field:value, or use contains() or regexp_like().")
              .formatted(Character.toString(dropped.getAsInt()), query));
    }
    if (match.tokenizer() == Tokenizer.STEM) {
      throw refusal(
          position,
          ("on a column of stems, '%s' finds other words too. For the words themselves, write"
                  + " match_phrase(lower(COLUMN), '%1$s').")
              .formatted(query));
    }
    boolean loose = match.mode() == TextMatch.Mode.ANY || match.mode() == TextMatch.Mode.TERMS;
    if (loose && OPERATOR.matcher(query).find()) {
      throw refusal(
          position,
          "only search() has operators, so each of '%s' would be a word to find.".formatted(query));
    }
  }

  /** The engine would read a string that stands beside a time by rules of its own. */
  private static void checkComparison(SqlCall call, ExpressionTypes types) {
    List<String> strings =
        Trees.sides(call).stream().flatMap(side -> Trees.string(side).stream()).toList();
    if (!strings.isEmpty() && types.hasOperand(call, ValueType.TIME)) {
      strings.forEach(time -> requireFullDate(time, call.getParserPosition()));
    }
  }

  private static void checkNumbers(SqlCall comparison) {
    SqlParserPos position = comparison.getParserPosition();
    List<SqlNode> sides = Trees.sides(comparison);
    if (sides.stream().anyMatch(Binder::isTextReadAsNumber)) {
      throw refusal(
          position,
          "text beside a number is read as one, so that 7 finds '007' too. Quote the number, or"
              + " write a CAST.");
    }
    if (sides.stream().anyMatch(side -> Trees.isColumn(side, DocMapping.TIMESTAMP_NS))) {
      for (SqlNode side : sides) {
        BigDecimal number = Trees.decimal(side).orElse(BigDecimal.ZERO);
        if (number.signum() > 0 && number.compareTo(LEAST_NANOS) < 0) {
          throw refusal(
              position,
              "timestamp_ns is in nanoseconds, and %s would be early in the 1970s. Use the time column."
                  .formatted(number.toPlainString()));
        }
      }
    }
  }

  private static void checkCast(SqlCall cast, String text) {
    CastType type = CastType.of(cast);
    if (type.valueType() == ValueType.TIME) {
      requireFullDate(text, cast.getParserPosition());
    } else if (type == CastType.INTERVAL && UNCLEAR_INTERVAL.matcher(text).matches()) {
      throw refusal(
          cast.getParserPosition(),
          "the interval '%s' has no clear unit. Spell it out, as in '30 days'.".formatted(text));
    }
  }

  private static void checkSeconds(SqlNode argument) {
    BigDecimal number = Trees.decimal(argument).orElse(BigDecimal.ZERO);
    boolean tenDigits =
        number.compareTo(TOO_MANY_SECONDS) < 0
            && number.movePointRight(1).compareTo(TOO_MANY_SECONDS) >= 0;
    if (number.signum() != 0 && !tenDigits) {
      throw refusal(
          argument.getParserPosition(),
          "to_timestamp takes seconds, and %s looks like something else. Write the time as text."
              .formatted(number.toPlainString()));
    }
  }
}
