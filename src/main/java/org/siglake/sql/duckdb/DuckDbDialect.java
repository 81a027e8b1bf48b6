package org.siglake.sql.duckdb;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.siglake.sql.dialect.AggregateCall;
import org.siglake.sql.dialect.Dialect;
import org.siglake.sql.dialect.ExpressionWriter;
import org.siglake.sql.plan.MatchOperator;
import org.siglake.sql.syntax.Functions;
import org.siglake.sql.syntax.Trees;

/** Expressions in DuckDB's SQL. */
final class DuckDbDialect implements Dialect {
  @Override
  public String name(String name) {
    return Quoting.name(name);
  }

  @Override
  public String string(String value) {
    return Quoting.string(value);
  }

  @Override
  public void call(SqlCall call, ExpressionWriter out) {
    out.fill(template(call), call.getOperandList());
  }

  private static String template(SqlCall call) {
    if (call.getOperator() instanceof MatchOperator operator) {
      return MatchTemplates.of(operator.match());
    }
    return Functions.signature(call).isPresent()
        ? FunctionTemplates.of(call)
        : OperatorTemplates.of(call);
  }

  @Override
  public void aggregate(AggregateCall call, ExpressionWriter out) {
    // DuckDB's own estimate of a distinct count is often off by a tenth or more.
    String name = call.isEstimate() ? "count" : aggregateName(call);
    boolean distinct = Trees.isDistinct(call.node()) || call.isEstimate();
    out.fill(name + (distinct ? "(DISTINCT $*" : "($*"), call.arguments());
    call.writeClause(Functions.ORDER_CLAUSE, " ORDER BY $*", out);
    call.writeClause(Functions.IGNORE_NULLS_CLAUSE, " IGNORE NULLS", out);
    out.fill(")", List.of());
    call.writeClause(Functions.FILTER_CLAUSE, " FILTER (WHERE $1)", out);
  }

  private static String aggregateName(AggregateCall call) {
    String name = call.name();
    return switch (name) {
      case "percentile_cont" -> "quantile_cont";
      case "percentile_disc" -> "quantile_disc";
      case "approx_percentile_cont" -> "approx_quantile";
      case "every" -> "bool_and";
      case "first_value", "last_value" -> call.windowed() ? name : name.replace("_value", "");
      default -> name;
    };
  }
}
