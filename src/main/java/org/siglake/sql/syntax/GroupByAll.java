package org.siglake.sql.syntax;

import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/** {@code GROUP BY ALL}: by each selected value that depends on the row and is no aggregate. */
final class GroupByAll {

  private GroupByAll() {}

  /** The calls of the select list must have been resolved. */
  static void spellOut(SqlSelect select) {
    SqlNodeList group = select.getGroup();
    if (group == null
        || group.size() != 1
        || !TokenRewriter.isMark(group.get(0), TokenRewriter.ALL_KEYS)) {
      return;
    }
    SqlNodeList keys = new SqlNodeList(group.getParserPosition());
    for (int i = 0; i < select.getSelectList().size(); i++) {
      SqlNode item = SqlUtil.stripAs(select.getSelectList().get(i));
      if (item instanceof SqlIdentifier name && name.isStar()) {
        throw SqlErrors.at(item, "GROUP BY ALL takes no *. Name the columns, or use DISTINCT.");
      }
      if (has(item, GroupByAll::readsRow) && !has(item, GroupByAll::isAggregate)) {
        keys.add(Trees.number(i + 1L, item.getParserPosition()));
      }
    }
    select.setGroupBy(keys);
  }

  private static boolean readsRow(SqlNode node) {
    return node instanceof SqlIdentifier
        || Set.of("field", "field_values", "search").contains(Functions.name(node));
  }

  private static boolean isAggregate(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator().isAggregator();
  }

  /** Does not look into subqueries. */
  private static boolean has(SqlNode node, Predicate<SqlNode> test) {
    return !node.isA(SqlKind.QUERY)
        && (test.test(node) || Trees.children(node).stream().anyMatch(child -> has(child, test)));
  }
}
