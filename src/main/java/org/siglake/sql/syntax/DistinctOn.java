package org.siglake.sql.syntax;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/**
 * The keys of {@code DISTINCT ON}, which Calcite has no place for. They name what a sort key can,
 * so they travel as one more item of ORDER BY, in a call named {@link Functions#DISTINCT_ON}.
 */
public final class DistinctOn {

  private DistinctOn() {}

  /** Whether an item of ORDER BY holds the keys. */
  public static boolean isMark(SqlNode item) {
    return Functions.name(item).equals(Functions.DISTINCT_ON);
  }

  /** The keys of a SELECT, or none if it has no DISTINCT ON. */
  public static List<SqlNode> keys(SqlSelect select) {
    return order(select)
        .filter(DistinctOn::isMark)
        .findFirst()
        .map(Trees::children)
        .orElse(List.of());
  }

  /** What the caller has put in ORDER BY. */
  public static List<SqlNode> sortKeys(SqlSelect select) {
    return order(select).filter(item -> !isMark(item)).toList();
  }

  /**
   * Makes each SELECT with keys DISTINCT, so that nothing takes its rows for those of its table.
   * This comes after validation, which would then allow only the selected columns in ORDER BY.
   */
  public static void declare(SqlNode node) {
    if (node instanceof SqlSelect select && !keys(select).isEmpty()) {
      select.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(SqlParserPos.ZERO)));
    }
    Trees.children(node).forEach(DistinctOn::declare);
  }

  /** The {@link TokenRewriter} leaves the keys as the first item of the select list. */
  static void takeFromSelectList(SqlSelect select, SqlText text) {
    if (select.getSelectList().size() > 1
        && select.getSelectList().get(0) instanceof SqlCall mark
        && mark.getOperator().getName().equals(Functions.DISTINCT_ON)) {
      SqlParserPos position = mark.getParserPosition();
      if (mark.operandCount() == 0) {
        throw SqlErrors.at(mark, "DISTINCT ON takes at least one key, as in DISTINCT ON (host).");
      }
      Parameters.refuseAsPositions(new SqlNodeList(mark.getOperandList(), position), text);
      SqlNode[] keys = mark.getOperandList().toArray(SqlNode[]::new);
      select.getSelectList().remove(0);
      select.setOrderBy(SqlNodeList.of(Functions.call(Functions.DISTINCT_ON, position, keys)));
    }
  }

  /** Until validation, ORDER BY is a node around its query. This moves the query's keys there. */
  static SqlNodeList joinOrder(SqlNode query, SqlNodeList order) {
    SqlNode body = query instanceof SqlWith with ? with.body : query;
    if (!(body instanceof SqlSelect select) || keys(select).isEmpty()) {
      return order;
    }
    SqlNodeList joined = new SqlNodeList(order, order.getParserPosition());
    order(select).forEach(joined::add);
    select.setOrderBy(null);
    return joined;
  }

  private static Stream<SqlNode> order(SqlSelect select) {
    return requireNonNullElse(select.getOrderList(), SqlNodeList.EMPTY).stream();
  }
}
