package org.siglake.sql.plan.scan;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.GT;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.Trees;

/**
 * Turns a condition into an Iceberg expression on one table, to prune by.
 *
 * <p>The expression holds for every row on which the condition can be true, and may hold for more:
 * whatever is not understood becomes "true". It has no NOT, because NOT is pushed down to each
 * comparison first, where it cannot turn such a "true" into "false".
 */
public final class FilterTranslator {
  /** Each time costs a trip to the engine. */
  private static final int MAX_TIMES = 32;

  private final String alias;
  private final Schema schema;
  private final TimeConstants times;
  private int timesEvaluated;

  private FilterTranslator(String alias, Schema schema, TimeConstants times) {
    this.alias = alias;
    this.schema = schema;
    this.times = times;
  }

  /** The rows that can meet all the conditions of a reference, by some of its table's columns. */
  public static Expression of(TableReference reference, Schema columns, TimeConstants times) {
    FilterTranslator translator =
        new FilterTranslator(reference.alias().orElse(""), columns, times);
    return reference.conditions().stream()
        .map(condition -> translator.canBe(true, condition))
        .reduce(Expressions.alwaysTrue(), Expressions::and);
  }

  /** The rows on which a condition can have a value, which is true or false and never null. */
  private Expression canBe(boolean value, SqlNode condition) {
    if (!(condition instanceof SqlCall call)) {
      return compare(SqlKind.EQUALS, condition, SqlLiteral.createBoolean(value, SqlParserPos.ZERO));
    }
    if (value && SearchOperator.is(call, SearchOperator.Name.SELDOM)) {
      return canBe(true, call.operand(0));
    }
    if (value && SearchOperator.isOnArrayColumn(call)) {
      return onColumn(call.operand(0), column -> Expressions.startsWith(column.name(), "["));
    }
    return switch (call.getKind()) {
      case AND, OR -> {
        Expression left = canBe(value, call.operand(0));
        Expression right = canBe(value, call.operand(1));
        yield (call.getKind() == SqlKind.AND) == value
            ? Expressions.and(left, right)
            : Expressions.or(left, right);
      }
      case NOT -> canBe(!value, call.operand(0));
      case IS_TRUE -> value ? canBe(true, call.operand(0)) : Expressions.alwaysTrue();
      case IS_NULL, IS_NOT_NULL ->
          onColumn(
              call.operand(0),
              column ->
                  (call.getKind() == SqlKind.IS_NULL) == value
                      ? Expressions.isNull(column.name())
                      : Expressions.notNull(column.name()));
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL -> {
        SqlKind kind = value ? call.getKind() : call.getKind().negateNullSafe();
        yield Expressions.and(
            compare(kind, call.operand(0), call.operand(1)),
            compare(kind.reverse(), call.operand(1), call.operand(0)));
      }
      case BETWEEN -> between(value, call);
      case IN, NOT_IN ->
          (call.getKind() == SqlKind.IN) == value && call.operand(1) instanceof SqlNodeList list
              ? oneOf(call.operand(0), list)
              : Expressions.alwaysTrue();
      default -> Expressions.alwaysTrue();
    };
  }

  private Expression between(boolean value, SqlCall call) {
    SqlBetweenOperator between = (SqlBetweenOperator) call.getOperator();
    if (between.flag == SqlBetweenOperator.Flag.SYMMETRIC || between.isNegated() == value) {
      return Expressions.alwaysTrue();
    }
    return Expressions.and(
        compare(SqlKind.GREATER_THAN_OR_EQUAL, call.operand(0), call.operand(1)),
        compare(SqlKind.LESS_THAN_OR_EQUAL, call.operand(0), call.operand(2)));
  }

  private Expression oneOf(SqlNode subject, List<SqlNode> candidates) {
    return Trees.balanced(
        candidates.stream().map(value -> compare(SqlKind.EQUALS, subject, value)).toList(),
        Expressions::or);
  }

  private Expression compare(SqlKind kind, SqlNode subject, SqlNode bound) {
    if (kind == SqlKind.NOT_EQUALS) {
      return Expressions.alwaysTrue();
    }
    Operation operation =
        switch (kind) {
          case LESS_THAN -> Operation.LT;
          case LESS_THAN_OR_EQUAL -> Operation.LT_EQ;
          case GREATER_THAN -> Operation.GT;
          case GREATER_THAN_OR_EQUAL -> Operation.GT_EQ;
          default -> Operation.EQ;
        };
    return onColumn(
        subject,
        column ->
            constant(CastType.of(column), bound)
                .map(value -> predicate(operation, column.name(), value))
                .orElse(Expressions.alwaysTrue()));
  }

  private static Expression predicate(Operation operation, String column, Object value) {
    if (!(value instanceof Double bound)) {
      return Expressions.predicate(operation, column, Expressions.lit(value));
    }
    // A step of slack covers the rounding of the literal, and Iceberg's ordering of -0.0 before
    // 0.0.
    Expression below = Expressions.lessThanOrEqual(column, Math.nextUp(bound));
    Expression above = Expressions.greaterThanOrEqual(column, Math.nextDown(bound));
    return switch (operation) {
      case LT, LT_EQ -> below;
      // SQL sorts NaN above every number, while a file's bounds leave it out.
      case GT, GT_EQ -> Expressions.or(above, Expressions.isNaN(column));
      default -> Expressions.and(below, above);
    };
  }

  /** The value of a constant, if the engine is sure to compare it as a value of the type. */
  private Optional<?> constant(CastType type, SqlNode node) {
    if (type == CastType.TIMESTAMP) {
      return timesEvaluated++ < MAX_TIMES
          ? times.ofConstant(node).stream().boxed().findFirst()
          : Optional.empty();
    }
    if (node instanceof SqlNumericLiteral literal) {
      BigDecimal number = literal.getValueAs(BigDecimal.class);
      if (type == CastType.BIGINT && literal.isExact() && number.scale() == 0) {
        return Optional.of(number.toBigInteger())
            .filter(whole -> whole.bitLength() < Long.SIZE)
            .map(BigInteger::longValue);
      }
      return type == CastType.DOUBLE ? Optional.of(number.doubleValue()) : Optional.empty();
    }
    if (node instanceof SqlLiteral literal && literal.getValue() instanceof Boolean truth) {
      return type == CastType.BOOLEAN ? Optional.of(truth) : Optional.empty();
    }
    return type == CastType.TEXT ? Trees.string(node) : Optional.empty();
  }

  private Expression onColumn(SqlNode node, Function<Types.NestedField, Expression> predicate) {
    return FieldReference.column(node, alias)
        .map(schema::caseInsensitiveFindField)
        .map(predicate)
        .orElse(Expressions.alwaysTrue());
  }
}
