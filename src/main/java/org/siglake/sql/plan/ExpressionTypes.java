package org.siglake.sql.plan;

import java.util.IdentityHashMap;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;

/** The types of the operands in a validated tree, for an engine that converts less by itself. */
public final class ExpressionTypes {
  private final IdentityHashMap<SqlNode, Columns> scopes = new IdentityHashMap<>();

  ExpressionTypes(Validator validator, SqlNode tree) {
    collect(validator, tree, null);
  }

  public ValueType ofOperand(SqlCall call, int index) {
    Columns columns = scopes.get(call);
    SqlNode operand = call.operand(index);
    return columns == null
            || operand instanceof SqlNodeList
            || operand.isA(SqlKind.QUERY)
            || operand.getKind() == SqlKind.ROW
        ? ValueType.UNKNOWN
        : columns.typeOf(operand);
  }

  public boolean hasOperand(SqlCall call, ValueType type) {
    return IntStream.range(0, call.operandCount()).anyMatch(i -> ofOperand(call, i) == type);
  }

  private void collect(Validator validator, SqlNode node, @Nullable Columns outer) {
    Columns columns = node instanceof SqlSelect select ? new Columns(validator, select) : outer;
    if (columns != null) {
      scopes.put(node, columns);
    }
    Trees.children(node).forEach(child -> collect(validator, child, columns));
  }
}
