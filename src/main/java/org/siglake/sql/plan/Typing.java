package org.siglake.sql.plan;

import static java.util.Objects.requireNonNull;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.MINUS;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.plan.search.FilterOperator;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.MatchOperator;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.Signature;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.ValueType;

/**
 * The type of each operator's value.
 *
 * <p>These rules refuse next to nothing. Calcite's own refuse much that PostgreSQL accepts and add
 * casts to the tree, so the verdict on types is left to the engine.
 */
public final class Typing {
  private static final Set<SqlKind> PREDICATES =
      EnumSet.of(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.EXISTS,
          SqlKind.SOME,
          SqlKind.ALL,
          SqlKind.BETWEEN,
          SqlKind.LIKE,
          SqlKind.POSIX_REGEX_CASE_SENSITIVE,
          SqlKind.POSIX_REGEX_CASE_INSENSITIVE,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.IS_TRUE,
          SqlKind.IS_NOT_TRUE,
          SqlKind.IS_FALSE,
          SqlKind.IS_NOT_FALSE,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM);

  private Typing() {}

  /** The type of a call, or nothing if it is a piece of structure that Calcite should type. */
  static Optional<ValueType> of(SqlCall call, Function<SqlNode, ValueType> typeOf) {
    Optional<Signature> signature = Functions.signature(call);
    if (signature.isPresent()) {
      return Optional.of(ofFunction(call, signature.get(), typeOf));
    }
    if (call.getOperator() instanceof SearchOperator operator) {
      return Optional.of(operator.type());
    }
    if (call.isA(PREDICATES)
        || call.isA(SqlKind.COMPARISON)
        || call.getOperator() instanceof FilterOperator
        || call.getOperator() instanceof MatchOperator) {
      return Optional.of(ValueType.BOOLEAN);
    }
    if (call instanceof SqlCase choice) {
      List<SqlNode> results = new ArrayList<>(choice.getThenOperands());
      results.add(requireNonNull(choice.getElseOperand()));
      return Optional.of(firstKnown(results, typeOf));
    }
    return Optional.ofNullable(
        switch (call.getKind()) {
          case PLUS, MINUS, TIMES, DIVIDE, MOD ->
              ofArithmetic(
                  call.getKind(), typeOf.apply(call.operand(0)), typeOf.apply(call.operand(1)));
          case OVER, PLUS_PREFIX, MINUS_PREFIX, DESCENDING, NULLS_FIRST, NULLS_LAST ->
              typeOf.apply(call.operand(0));
          case COALESCE -> firstKnown(call.getOperandList(), typeOf);
          default -> call.getOperator().equals(SqlStdOperatorTable.CONCAT) ? ValueType.TEXT : null;
        });
  }

  private static ValueType ofFunction(
      SqlCall call, Signature signature, Function<SqlNode, ValueType> typeOf) {
    return switch (signature.result()) {
      case SAME -> firstKnown(call.getOperandList(), typeOf);
      case FIRST -> typeOf.apply(call.operand(0));
      case STEPPED -> ofSeries(call, typeOf);
      case NAMED -> CastType.of(call).valueType();
      default -> ValueType.valueOf(signature.result().name());
    };
  }

  /** Checks the arguments too, for which the engine's error would be obscure. */
  private static ValueType ofSeries(SqlCall series, Function<SqlNode, ValueType> typeOf) {
    List<ValueType> types = series.getOperandList().stream().map(typeOf).toList();
    boolean ofTimes =
        types.size() > 3 || types.contains(ValueType.TIME) || types.contains(ValueType.INTERVAL);
    if (ofTimes && types.contains(ValueType.NUMBER)) {
      throw SqlErrors.at(
          series,
          "generate_series of times takes an interval as its step, and no number:"
              + " generate_series(now() - INTERVAL '1 day', now(), INTERVAL '1 hour').");
    }
    return ofTimes ? ValueType.TIME : ValueType.NUMBER;
  }

  private static ValueType ofArithmetic(SqlKind operator, ValueType left, ValueType right) {
    if (operator == SqlKind.MINUS && right == ValueType.TIME) {
      return ValueType.INTERVAL;
    }
    return Stream.of(ValueType.TIME, ValueType.INTERVAL)
        .filter(type -> type == left || type == right)
        .findFirst()
        .orElse(ValueType.NUMBER);
  }

  private static ValueType firstKnown(List<SqlNode> nodes, Function<SqlNode, ValueType> typeOf) {
    return nodes.stream()
        .map(typeOf)
        .filter(type -> type != ValueType.UNKNOWN)
        .findFirst()
        .orElse(ValueType.UNKNOWN);
  }

  static ValueType of(SqlLiteral literal) {
    if (literal instanceof SqlNumericLiteral) {
      return ValueType.NUMBER;
    }
    return literal.getTypeName() == SqlTypeName.BOOLEAN ? ValueType.BOOLEAN : ValueType.UNKNOWN;
  }

  public static RelDataType toCalcite(ValueType type, RelDataTypeFactory types) {
    RelDataType calcite =
        switch (type) {
          case TEXT -> types.createSqlType(SqlTypeName.VARCHAR);
          case NUMBER -> types.createSqlType(SqlTypeName.BIGINT);
          case BOOLEAN -> types.createSqlType(SqlTypeName.BOOLEAN);
          case TIME -> types.createSqlType(SqlTypeName.TIMESTAMP);
          case INTERVAL ->
              types.createSqlIntervalType(
                  new SqlIntervalQualifier(TimeUnit.SECOND, null, SqlParserPos.ZERO));
          case UNKNOWN -> types.createSqlType(SqlTypeName.ANY);
        };
    return types.createTypeWithNullability(calcite, true);
  }

  static ValueType fromCalcite(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case VARCHAR -> ValueType.TEXT;
      case BIGINT -> ValueType.NUMBER;
      case BOOLEAN -> ValueType.BOOLEAN;
      case TIMESTAMP -> ValueType.TIME;
      case INTERVAL_SECOND -> ValueType.INTERVAL;
      default -> ValueType.UNKNOWN;
    };
  }

  /** Finds a common type for any columns that a set operation or VALUES brings together. */
  static final class Factory extends SqlTypeFactoryImpl {
    Factory() {
      super(RelDataTypeSystem.DEFAULT);
    }

    /** A copy, as for an outer join, would lose the hidden columns. Every column may be null. */
    @Override
    public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
      return type instanceof TableRowType ? type : super.createTypeWithNullability(type, nullable);
    }

    @Override
    public @Nullable RelDataType leastRestrictive(List<RelDataType> types) {
      if (types.get(0).isStruct()) {
        return leastRestrictiveStructuredType(types);
      }
      List<ValueType> known =
          types.stream()
              .map(Typing::fromCalcite)
              .filter(type -> type != ValueType.UNKNOWN)
              .distinct()
              .toList();
      return toCalcite(known.size() == 1 ? known.get(0) : ValueType.UNKNOWN, this);
    }
  }
}
