package org.siglake.sql.dialect;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/**
 * A call of an aggregate or a window function, with its clauses set apart from its arguments.
 *
 * @param clauses the operands of each, by a name such as {@link Functions#ORDER_CLAUSE}
 * @param windowed whether OVER follows
 */
public record AggregateCall(
    SqlCall node, List<SqlNode> arguments, Map<String, List<SqlNode>> clauses, boolean windowed) {
  /** Takes the call itself, or the OVER around it. */
  static AggregateCall of(SqlCall node) {
    boolean windowed = node.getKind() == SqlKind.OVER;
    SqlCall call = windowed ? node.operand(0) : node;
    Map<String, List<SqlNode>> clauses = new HashMap<>();
    List<SqlNode> arguments = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      if (Functions.name(operand).startsWith(Functions.CLAUSE_MARK)) {
        clauses.put(Functions.name(operand), Trees.children(operand));
      } else {
        arguments.add(operand);
      }
    }
    return new AggregateCall(call, arguments, clauses, windowed);
  }

  public String name() {
    return Functions.name(node);
  }

  /** Whether it asks for an estimate of a distinct count. */
  public boolean isEstimate() {
    return name().equals("approx_distinct") || name().equals("approx_count_distinct");
  }

  /** Fills a template with the operands of a clause, if the call has that clause. */
  public void writeClause(String clause, String template, ExpressionWriter out) {
    List<SqlNode> operands = clauses.get(clause);
    if (operands != null) {
      out.fill(template, operands);
    }
  }
}
