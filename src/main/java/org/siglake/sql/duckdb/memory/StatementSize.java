package org.siglake.sql.duckdb.memory;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/**
 * About the memory that DuckDB takes for a statement itself: its plan, and a vector for each part
 * of each expression. The weights are what statements of thousands of such parts were seen to take.
 */
final class StatementSize {
  private static final long LITERAL = 6 << 10;
  private static final long OTHER_NODE = 16 << 10;
  private static final long SELECT_ITEM = 64 << 10;
  private static final long GUARDED_CALL = 160 << 10;
  private static final long ATTR_GET = 512 << 10;

  private StatementSize() {}

  static long bytes(SqlNode node) {
    return own(node) + Trees.children(node).stream().mapToLong(StatementSize::bytes).sum();
  }

  private static long own(SqlNode node) {
    if (node instanceof SqlSelect select) {
      return select.getSelectList().size() * SELECT_ITEM;
    }
    if (node instanceof SqlCall call && Guards.isGuarded(call)) {
      return Functions.name(call).equals("attr_get") ? ATTR_GET : GUARDED_CALL;
    }
    return node instanceof SqlLiteral || node.getKind() == SqlKind.ROW ? LITERAL : OTHER_NODE;
  }
}
