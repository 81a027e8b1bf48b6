package org.siglake.sql.duckdb.function;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.dialect.AggregateCall;
import org.siglake.sql.dialect.Dialect;
import org.siglake.sql.dialect.ExpressionWriter;
import org.siglake.sql.duckdb.memory.AnswerColumns;
import org.siglake.sql.duckdb.memory.Guards;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.MatchOperator;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.Trees;

/** Expressions in DuckDB's SQL. */
public final class DuckDbDialect implements Dialect {
  /** The aggregates that keep nothing of a value. */
  private static final Set<String> TALLIES = Set.of("count", "count_if", "sum", "avg", "grouping");

  private final SqlNode last;
  private final Guards guards;
  private final @Nullable AnswerColumns answer;

  /**
   * Makes the dialect of one statement, or of one expression.
   *
   * @param answer if the statement's rows go to the caller
   */
  public DuckDbDialect(SqlNode statement, @Nullable AnswerColumns answer) {
    this.last = statement instanceof SqlWith with ? with.body : statement;
    this.guards = new Guards(statement);
    this.answer = answer;
  }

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
    String template = template(call);
    out.fill(
        call.isA(Trees.DIRECTIONS)
            ? template.replace("$1", sortKey(call.operand(0)))
            : guards.call(call, template),
        call.getOperandList());
  }

  @Override
  public String sortKey(SqlNode key) {
    return key.isA(Trees.DIRECTIONS) ? "$1" : guards.copied(key);
  }

  @Override
  public void endOrder(List<SqlNode> keys, ExpressionWriter out) {
    List<SqlNode> values =
        keys.stream()
            .map(Trees::withoutDirection)
            .filter(key -> !(key instanceof SqlIdentifier alias && alias.isSimple()))
            .toList();
    guards.lastSortKey(values).ifPresent(template -> out.fill(", " + template, values));
  }

  @Override
  public String selectItem(SqlSelect select, int index) {
    SqlNode value = SqlUtil.stripAs(select.getSelectList().get(index));
    if (select.isDistinct()) {
      return "$1";
    }
    if (isReadAgain(select, index)) {
      return guards.copied(value);
    }
    return answer != null && select.equals(last) ? answer.beforeSort(index, value) : "$1";
  }

  /** Whether a later clause may name an item, by its alias or its position. */
  private static boolean isReadAgain(SqlSelect select, int index) {
    String alias = SqlValidatorUtil.alias(select.getSelectList().get(index));
    String position = Integer.toString(index + 1);
    Predicate<SqlNode> names =
        node ->
            node instanceof SqlIdentifier name
                ? name.isSimple() && name.getSimple().equalsIgnoreCase(alias)
                : node instanceof SqlNumericLiteral number && position.equals(number.toValue());
    return Stream.of(select.getOrderList(), select.getGroup(), select.getHaving())
        .anyMatch(clause -> clause != null && Trees.contains(clause, names));
  }

  private static String template(SqlCall call) {
    if (call.getOperator() instanceof MatchOperator operator) {
      return MatchTemplates.of(operator.match());
    }
    if (call.getOperator() instanceof SearchOperator operator) {
      return SearchFunctions.template(call, operator);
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
    String start = name + (distinct ? "(DISTINCT " : "(");
    if (TALLIES.contains(name)) {
      out.fill(start + "$*", call.arguments());
    } else {
      out.sortKeys(start, call.arguments());
    }
    List<SqlNode> order = call.clauses().get(Functions.ORDER_CLAUSE);
    if (order != null) {
      out.orderBy(order);
    }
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
