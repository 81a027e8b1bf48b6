package org.siglake.sql.plan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.tree.Trees;

/**
 * Spells out {@code (a, b) < (x, y)} as {@code a <= x AND (a < x OR b < y)} where one side is
 * columns and the other constants, so that a page's cursor prunes and is typed as any comparison
 * is.
 */
final class RowComparisons {
  /** No sort has more keys, and each is a level of nesting. */
  private static final int MAX_KEYS = 16;

  private static final Map<SqlKind, SqlOperator> STRICT =
      Map.of(
          SqlKind.LESS_THAN, SqlStdOperatorTable.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL, SqlStdOperatorTable.LESS_THAN,
          SqlKind.GREATER_THAN, SqlStdOperatorTable.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL, SqlStdOperatorTable.GREATER_THAN);

  private RowComparisons() {}

  /** Rewrites a tree that is not validated yet. */
  static SqlNode spellOut(SqlNode node) {
    if (node instanceof SqlOrderBy order) {
      // Its operands cannot be replaced.
      spellOut(order.query);
      return node;
    }
    Trees.replaceChildren(node, RowComparisons::spellOut);
    if (node instanceof SqlCall call
        && STRICT.containsKey(call.getKind())
        && call.getOperandList().stream().allMatch(side -> side.getKind() == SqlKind.ROW)) {
      List<SqlNode> left = Trees.children(call.operand(0));
      List<SqlNode> right = Trees.children(call.operand(1));
      if (left.size() == right.size()
          && left.size() <= MAX_KEYS
          && (isCursor(left, right) || isCursor(right, left))) {
        return from(0, left, right, call);
      }
    }
    return node;
  }

  private static boolean isCursor(List<SqlNode> columns, List<SqlNode> values) {
    return columns.stream().allMatch(SqlIdentifier.class::isInstance)
        && values.stream()
            .noneMatch(
                value ->
                    Trees.contains(
                        value, part -> part instanceof SqlIdentifier || Trees.isUnsteady(part)));
  }

  private static SqlNode from(int key, List<SqlNode> left, List<SqlNode> right, SqlCall whole) {
    SqlParserPos position = whole.getParserPosition();
    Function<SqlOperator, SqlNode> compare =
        operator ->
            operator.createCall(
                position, SqlNode.clone(left.get(key)), SqlNode.clone(right.get(key)));
    if (key == left.size() - 1) {
      return compare.apply(whole.getOperator());
    }
    SqlOperator strict = requireNonNull(STRICT.get(whole.getKind()));
    SqlOperator loose =
        strict.getKind() == SqlKind.LESS_THAN
            ? SqlStdOperatorTable.LESS_THAN_OR_EQUAL
            : SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
    return SqlStdOperatorTable.AND.createCall(
        position,
        compare.apply(loose),
        SqlStdOperatorTable.OR.createCall(
            position, compare.apply(strict), from(key + 1, left, right, whole)));
  }
}
