package org.siglake.sql.dialect;

import static java.util.Objects.requireNonNull;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.RelationScan;
import org.siglake.sql.syntax.DistinctOn;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/** Writes the structure of a query as SQL: its clauses, joins and tables. */
public final class QueryWriter {
  private final SqlBuffer out;
  private final Dialect dialect;
  private final QueryPlan plan;
  private final Consumer<RelationScan> scans;
  private final ExpressionWriter expressions;

  /**
   * The WITH tables in scope, by lower-case name. Each is written under a name of ours, because
   * DuckDB would read a name that it cannot resolve as the path of a file.
   */
  private Map<String, String> withTables = Map.of();

  private int withTableCount;

  /**
   * Makes a writer.
   *
   * @param scans writes the subquery that stands for a name in FROM
   */
  public QueryWriter(SqlBuffer out, Dialect dialect, QueryPlan plan, Consumer<RelationScan> scans) {
    this.out = out;
    this.dialect = dialect;
    this.plan = plan;
    this.scans = scans;
    this.expressions = new ExpressionWriter(out, dialect, this::subquery);
  }

  public void subquery(SqlNode query) {
    out.append("(");
    query(query);
    out.append(")");
  }

  /** Writes a query without brackets, within which an engine need not keep its order. */
  public void query(SqlNode query) {
    switch (query.getKind()) {
      case SELECT -> select((SqlSelect) query);
      case WITH -> with((SqlWith) query);
      case VALUES -> {
        out.append("VALUES ");
        out.commaSeparated(Trees.children(query), expressions::write);
      }
      default -> setOperation((SqlCall) query);
    }
  }

  private void setOperation(SqlCall operation) {
    subquery(operation.operand(0));
    out.append(" " + ((SqlSetOperator) operation.getOperator()).getName() + " ");
    subquery(operation.operand(1));
  }

  private void with(SqlWith with) {
    Map<String, String> outer = withTables;
    withTables = new HashMap<>(outer);
    boolean recursive = Trees.isRecursive(with.withList.get(0));
    out.append(recursive ? "WITH RECURSIVE " : "WITH ");
    out.commaSeparated(with.withList, item -> withTable((SqlWithItem) item, recursive));
    if (with.body instanceof SqlSelect body) {
      out.append(" ");
      select(body);
    } else {
      out.append(" SELECT * FROM ");
      subquery(with.body);
    }
    withTables = outer;
  }

  private void withTable(SqlWithItem item, boolean recursive) {
    String key = item.name.getSimple().toLowerCase(Locale.ROOT);
    String name = "with_" + ++withTableCount;
    if (recursive) {
      withTables.put(key, name);
    }
    out.append(name);
    if (item.columnList != null) {
      names(item.columnList);
    }
    out.append(" AS ");
    subquery(item.query);
    withTables.put(key, name);
  }

  private void select(SqlSelect select) {
    out.append(select.isDistinct() ? "SELECT DISTINCT " : "SELECT ");
    if (!DistinctOn.keys(select).isEmpty()) {
      expressions.sortKeys("ON (", DistinctOn.keys(select));
      out.append(") ");
    }
    for (int i = 0; i < select.getSelectList().size(); i++) {
      out.append(i == 0 ? "" : ", ");
      selectItem(select.getSelectList().get(i), dialect.selectItem(select, i));
    }
    if (select.getFrom() != null) {
      out.append(" FROM ");
      from(select.getFrom());
    }
    clause(" WHERE ", select.getWhere());
    if (select.getGroup() != null) {
      out.append(select.getGroup().isEmpty() ? " GROUP BY ()" : " GROUP BY ");
      out.commaSeparated(select.getGroup(), this::groupKey);
    }
    clause(" HAVING ", select.getHaving());
    if (!select.getWindowList().isEmpty()) {
      out.append(" WINDOW ");
      out.commaSeparated(select.getWindowList(), window -> namedWindow((SqlWindow) window));
    }
    clause(" QUALIFY ", select.getQualify());
    List<SqlNode> sortKeys = DistinctOn.sortKeys(select);
    if (!sortKeys.isEmpty()) {
      expressions.orderBy(sortKeys);
    }
    clause(" OFFSET ", select.getOffset());
    clause(" LIMIT ", select.getFetch());
  }

  private void selectItem(SqlNode item, String template) {
    expressions.fill(template, List.of(SqlUtil.stripAs(item)));
    if (item.getKind() == SqlKind.AS) {
      clause(" AS ", ((SqlCall) item).operand(1));
    } else if (item instanceof SqlIdentifier column && !template.equals("$1")) {
      out.append(" AS " + dialect.name(column.names.get(column.names.size() - 1)));
    }
  }

  public void clause(String keyword, @Nullable SqlNode expression) {
    if (expression != null) {
      out.append(keyword);
      expressions.write(expression);
    }
  }

  private void groupKey(SqlNode key) {
    if (key.isA(EnumSet.of(SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS))) {
      out.append(key.getKind().name().replace('_', ' ')).append(" (");
      out.commaSeparated(Trees.children(key), this::groupKey);
      out.append(")");
    } else {
      // Positions are resolved by now, so a number is a constant and must not be read as one again.
      expressions.write(key instanceof SqlNumericLiteral ? Trees.cast(key, CastType.TEXT) : key);
    }
  }

  private void namedWindow(SqlWindow window) {
    expressions.write(requireNonNull(window.getDeclName()));
    out.append(" AS ");
    expressions.write(window);
  }

  private void from(SqlNode from) {
    switch (from.getKind()) {
      case JOIN -> join((SqlJoin) from);
      case AS -> aliased(((SqlCall) from).getOperandList());
      // An engine finds out by itself that a subquery is lateral, or its dialect refuses it.
      case LATERAL, WITH_ITEM_TABLE_REF -> from(((SqlCall) from).operand(0));
      case IDENTIFIER -> table((SqlIdentifier) from);
      default -> subquery(from);
    }
  }

  private void aliased(List<SqlNode> operands) {
    from(operands.get(0));
    out.append(" AS ");
    expressions.write(operands.get(1));
    if (operands.size() > 2) {
      names(operands.subList(2, operands.size()));
    }
  }

  private void table(SqlIdentifier table) {
    Optional<RelationScan> scan = plan.scan(table);
    if (scan.isPresent()) {
      scans.accept(scan.get());
    } else {
      String name = table.getSimple().toLowerCase(Locale.ROOT);
      out.append(requireNonNull(withTables.get(name), name));
    }
  }

  private void join(SqlJoin join) {
    from(join.getLeft());
    out.append(join.isNatural() ? " NATURAL " : " ");
    out.append(
        switch (join.getJoinType()) {
          case COMMA -> ", ";
          case CROSS, INNER, LEFT, RIGHT, FULL -> join.getJoinType() + " JOIN ";
          default -> throw SqlErrors.at(join, "This kind of join is not supported.");
        });
    boolean nested = join.getRight() instanceof SqlJoin;
    out.append(nested ? "(" : "");
    from(join.getRight());
    out.append(nested ? ")" : "");
    if (join.getConditionType() == JoinConditionType.USING) {
      out.append(" USING ");
      names(Trees.children(requireNonNull(join.getCondition())));
    } else {
      clause(" ON ", join.getCondition());
    }
  }

  private void names(List<SqlNode> names) {
    out.append("(");
    out.commaSeparated(names, expressions::write);
    out.append(")");
  }
}
