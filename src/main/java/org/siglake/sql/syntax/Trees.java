package org.siglake.sql.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.syntax.function.Functions;

/** Small tools for reading and changing Calcite's syntax trees. */
public final class Trees {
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
      return call.getOperandList().stream().filter(Objects::nonNull).toList();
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

  /** What an item of ORDER BY sorts by. */
  public static SqlNode withoutDirection(SqlNode key) {
    return key.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
        ? withoutDirection(((SqlCall) key).operand(0))
        : key;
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

  /** The operands of a comparison, with each value of an IN list by itself. */
  public static List<SqlNode> sides(SqlCall comparison) {
    return comparison.getOperandList().stream()
        .flatMap(side -> side instanceof SqlNodeList list ? list.stream() : Stream.of(side))
        .toList();
  }

  /** Joins conditions with AND or OR in a balanced tree, which stays shallow however many. */
  public static SqlNode join(SqlOperator operator, List<SqlNode> conditions) {
    if (conditions.size() == 1) {
      return conditions.get(0);
    }
    int half = conditions.size() / 2;
    SqlNode left = join(operator, conditions.subList(0, half));
    SqlNode right = join(operator, conditions.subList(half, conditions.size()));
    return operator.createCall(left.getParserPosition(), left, right);
  }
}
