package org.siglake.sql.tree;

import com.google.common.collect.ObjectArrays;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Small tools for reading and changing Calcite's syntax trees. */
public final class Trees {
  /** What may stand around a key in ORDER BY. */
  public static final Set<SqlKind> DIRECTIONS =
      Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private Trees() {}

  /** Replaces each child of a node, in place. */
  public static void replaceChildren(SqlNode node, UnaryOperator<SqlNode> replacement) {
    if (node instanceof SqlNodeList list) {
      for (int i = 0; i < list.size(); i++) {
        list.set(i, replacement.apply(list.get(i)));
      }
    } else if (node instanceof SqlCall call) {
      List<SqlNode> operands = call.getOperandList();
      for (int i = 0; i < operands.size(); i++) {
        SqlNode operand = operands.get(i);
        SqlNode replaced = operand == null ? null : replacement.apply(operand);
        if (replaced != operand) {
          call.setOperand(i, replaced);
        }
      }
    }
  }

  public static List<SqlNode> children(SqlNode node) {
    if (node instanceof SqlCall call) {
      List<SqlNode> operands = new ArrayList<>(call.getOperandList());
      operands.removeIf(Objects::isNull);
      return operands;
    }
    return node instanceof SqlNodeList list ? list : List.of();
  }

  /** The conditions that AND joins, or none for an absent one. */
  public static List<SqlNode> conjuncts(@Nullable SqlNode condition) {
    List<SqlNode> conjuncts = new ArrayList<>();
    if (condition != null && condition.getKind() == SqlKind.AND) {
      children(condition).forEach(side -> conjuncts.addAll(conjuncts(side)));
    } else if (condition != null) {
      conjuncts.add(condition);
    }
    return conjuncts;
  }

  /** Visits a node, and then those below it. */
  public static void forEach(SqlNode node, Consumer<SqlNode> visit) {
    visit.accept(node);
    children(node).forEach(child -> forEach(child, visit));
  }

  /** Whether a node, or any below it, passes a test. */
  public static boolean contains(SqlNode node, Predicate<SqlNode> test) {
    return test.test(node) || children(node).stream().anyMatch(child -> contains(child, test));
  }

  /** Whether a node's value can depend on more than the row at hand. */
  public static boolean isUnsteady(SqlNode node) {
    return node.isA(SqlKind.QUERY) || Functions.name(node).equals("random");
  }

  /** Whether a node calls a function that turns one row into many. */
  public static boolean makesRows(SqlNode node) {
    return Functions.name(node).equals("unnest");
  }

  public static boolean isRecursive(SqlNode node) {
    return node instanceof SqlWithItem item && item.recursive.booleanValue();
  }

  /**
   * The SELECTs whose results, end to end, are a query's, so that it gains any column that all of
   * them add. There are none if a set operation compares their rows, or if it is recursive.
   */
  public static List<SqlSelect> branches(@Nullable SqlNode query) {
    if (query instanceof SqlSelect select) {
      return List.of(select);
    }
    if (query instanceof SqlWithItem item && !isRecursive(item)) {
      return branches(item.query);
    }
    if (query instanceof SqlWith with) {
      return branches(with.body);
    }
    if (query instanceof SqlCall union
        && union.getOperator().equals(SqlStdOperatorTable.UNION_ALL)) {
      List<List<SqlSelect>> sides = union.getOperandList().stream().map(Trees::branches).toList();
      return sides.contains(List.of()) ? List.of() : sides.stream().flatMap(List::stream).toList();
    }
    return List.of();
  }

  /** Whether a node names a column, with or without its table. */
  public static boolean isColumn(SqlNode node, String column) {
    return node instanceof SqlIdentifier name && Util.last(name.names).equalsIgnoreCase(column);
  }

  /** The values in a select list whose columns have a name. */
  public static List<SqlNode> selectedAs(SqlIdentifier name, SqlSelect select) {
    return select.getSelectList().stream()
        .filter(item -> name.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(item)))
        .map(SqlUtil::stripAs)
        .toList();
  }

  /** What an item of ORDER BY sorts by. */
  public static SqlNode withoutDirection(SqlNode key) {
    return key.isA(DIRECTIONS) ? withoutDirection(((SqlCall) key).operand(0)) : key;
  }

  public static boolean isDistinct(SqlCall aggregate) {
    SqlLiteral quantifier = aggregate.getFunctionQuantifier();
    return quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
  }

  /** The value of a string literal, or nothing for any other node. */
  public static Optional<String> string(SqlNode node) {
    return node instanceof SqlCharStringLiteral literal
        ? Optional.of(literal.getValueAs(String.class))
        : Optional.empty();
  }

  /** The value of a numeric literal, or nothing for any other node. */
  public static Optional<BigDecimal> decimal(SqlNode node) {
    return node instanceof SqlNumericLiteral literal
        ? Optional.of(literal.getValueAs(BigDecimal.class))
        : Optional.empty();
  }

  /** The value of an argument that has to be a string literal. */
  public static String stringArgument(SqlCall call, int index) {
    SqlNode argument = call.operand(index);
    String rule = "Argument " + (index + 1) + " of " + call.getOperator().getName();
    return string(argument)
        .orElseThrow(() -> SqlErrors.at(argument, rule + " must be a string in single quotes."));
  }

  public static SqlNode literal(String value, SqlParserPos position) {
    return SqlLiteral.createCharString(value, position);
  }

  public static SqlNode number(long value, SqlParserPos position) {
    return SqlLiteral.createExactNumeric(Long.toString(value), position);
  }

  public static SqlNode as(SqlNode value, String name) {
    SqlParserPos position = value.getParserPosition();
    return SqlStdOperatorTable.AS.createCall(position, value, new SqlIdentifier(name, position));
  }

  public static SqlSelect select(
      List<SqlNode> items, @Nullable SqlNode from, SqlParserPos position) {
    SqlNodeList list = new SqlNodeList(items, position);
    return new SqlSelect(
        position, null, list, from, null, null, null, null, null, null, null, null, null);
  }

  /** Gives a string literal a type, and leaves any other node as it is. */
  public static SqlNode typed(SqlNode value, CastType type) {
    return string(value).isPresent() ? cast(value, type) : value;
  }

  public static SqlNode cast(SqlNode value, CastType type) {
    SqlParserPos position = value.getParserPosition();
    return Functions.call("cast", position, value, literal(type.name(), position));
  }

  public static SqlNode tryCast(SqlNode value, CastType type) {
    return call("try_cast", value, literal(type.name(), value.getParserPosition()));
  }

  /** A call of a listed function, which takes the place of its arguments in the caller's text. */
  public static SqlNode call(String function, SqlNode first, SqlNode... others) {
    return Functions.call(function, first.getParserPosition(), ObjectArrays.concat(first, others));
  }

  /** Likewise, of an operator. */
  public static SqlNode call(SqlOperator operator, SqlNode... operands) {
    return operator.createCall(operands[0].getParserPosition(), operands);
  }

  public static SqlNode and(SqlNode... conditions) {
    return and(List.of(conditions));
  }

  public static SqlNode and(List<SqlNode> conditions) {
    return join(SqlStdOperatorTable.AND, conditions);
  }

  public static SqlNode or(SqlNode... conditions) {
    return or(List.of(conditions));
  }

  public static SqlNode or(List<SqlNode> conditions) {
    return join(SqlStdOperatorTable.OR, conditions);
  }

  public static boolean isComparison(SqlNode node) {
    return node.isA(SqlKind.COMPARISON) || node.getKind() == SqlKind.BETWEEN;
  }

  /** The operands of a comparison, with each value of an IN list by itself. */
  public static List<SqlNode> sides(SqlCall comparison) {
    return comparison.getOperandList().stream()
        .flatMap(side -> side instanceof SqlNodeList list ? list.stream() : Stream.of(side))
        .toList();
  }

  /** Replaces each of the {@link #sides}, in place. */
  public static void replaceSides(SqlCall comparison, UnaryOperator<SqlNode> replacement) {
    replaceChildren(
        comparison,
        side -> {
          if (side instanceof SqlNodeList list) {
            replaceChildren(list, replacement);
            return list;
          }
          return replacement.apply(side);
        });
  }

  /** Joins conditions with AND or OR. */
  public static SqlNode join(SqlOperator operator, List<SqlNode> conditions) {
    return balanced(conditions, (left, right) -> call(operator, left, right));
  }

  /** Joins one or more parts in halves, so that the tree stays shallow however many they are. */
  public static <T> T balanced(List<T> parts, BinaryOperator<T> join) {
    int half = parts.size() / 2;
    return half == 0
        ? parts.get(0)
        : join.apply(
            balanced(parts.subList(0, half), join),
            balanced(parts.subList(half, parts.size()), join));
  }
}
