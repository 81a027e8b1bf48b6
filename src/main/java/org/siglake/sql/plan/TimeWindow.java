package org.siglake.sql.plan;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.freshness.TableView;
import org.siglake.mapping.TimeRange;
import org.siglake.model.Instants;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;

/** Holds every table that a query reads to a range of event times. */
public record TimeWindow(TimeRange times, TenantTables tables) {
  /** Its place among the operands of a join. */
  private static final int JOIN_CONDITION = 5;

  /** Changes a query that is not validated yet. */
  public void applyTo(SqlNode query) {
    apply(query, Set.of());
  }

  /** Each name of a WITH hides the table of that name, in what follows it. */
  private void apply(SqlNode node, Set<String> hidden) {
    if (node instanceof SqlWith with) {
      Set<String> named = new HashSet<>(hidden);
      for (SqlNode each : with.withList) {
        SqlWithItem item = (SqlWithItem) each;
        String name = item.name.getSimple().toLowerCase(Locale.ROOT);
        apply(item.query, Trees.isRecursive(item) ? Sets.union(named, Set.of(name)) : named);
        named.add(name);
      }
      apply(with.body, named);
      return;
    }
    Trees.children(node).forEach(child -> apply(child, hidden));
    if (node instanceof SqlSelect select && select.getFrom() != null) {
      List<SqlNode> conditions = new ArrayList<>(Trees.conjuncts(select.getWhere()));
      select.setFrom(restrict(select.getFrom(), conditions, hidden));
      select.setWhere(conditions.isEmpty() ? null : Trees.and(conditions));
    }
  }

  /**
   * Adds conditions for the tables whose rows a filter above them can choose, and narrows the rest.
   */
  private SqlNode restrict(SqlNode from, List<SqlNode> conditions, Set<String> hidden) {
    if (from instanceof SqlJoin join) {
      JoinType type = join.getJoinType();
      join.setLeft(
          type.generatesNullsOnLeft()
              ? narrowed(join.getLeft(), hidden)
              : restrict(join.getLeft(), conditions, hidden));
      if (!type.generatesNullsOnRight()) {
        join.setRight(restrict(join.getRight(), conditions, hidden));
      } else if (type == JoinType.LEFT && join.getConditionType() == JoinConditionType.ON) {
        List<SqlNode> on = new ArrayList<>(Trees.conjuncts(join.getCondition()));
        join.setRight(restrict(join.getRight(), on, hidden));
        join.setOperand(JOIN_CONDITION, Trees.and(on));
      } else {
        join.setRight(narrowed(join.getRight(), hidden));
      }
      return join;
    }
    Optional<Relation> relation = relation(from, hidden);
    if (relation.isEmpty() || (from instanceof SqlCall renaming && renaming.operandCount() > 2)) {
      return narrowed(from, hidden);
    }
    String table =
        ((SqlIdentifier) (from instanceof SqlCall alias ? alias.operand(1) : from)).getSimple();
    conditions.add(
        condition(
            relation.get(),
            times,
            column -> new SqlIdentifier(List.of(table, column), SqlParserPos.ZERO)));
    return from;
  }

  /** Puts a subquery in the place of each table, which lacks its hidden columns. */
  private SqlNode narrowed(SqlNode from, Set<String> hidden) {
    SqlNode source = SqlUtil.stripAs(from);
    if (source instanceof SqlJoin join) {
      join.setLeft(narrowed(join.getLeft(), hidden));
      join.setRight(narrowed(join.getRight(), hidden));
    }
    Optional<Relation> relation = relation(from, hidden);
    if (relation.isEmpty()) {
      return from;
    }
    SqlNode rows = new SelectBuilder(source).star().where(condition(relation.get(), times)).build();
    if (from instanceof SqlCall alias) {
      alias.setOperand(0, rows);
      return alias;
    }
    return Trees.as(rows, ((SqlIdentifier) source).getSimple());
  }

  private Optional<Relation> relation(SqlNode from, Set<String> hidden) {
    return SqlUtil.stripAs(from) instanceof SqlIdentifier name
            && name.isSimple()
            && !hidden.contains(name.getSimple().toLowerCase(Locale.ROOT))
        ? tables.open(name.getSimple().toLowerCase(Locale.ROOT))
        : Optional.empty();
  }

  /**
   * That a row lies in a range. The tables of a pattern may keep their times under different names.
   */
  public static SqlNode condition(Relation relation, TimeRange times) {
    return condition(relation, times, SelectBuilder::name);
  }

  private static SqlNode condition(
      Relation relation, TimeRange times, Function<String, SqlNode> names) {
    return relation
        .timeColumn()
        .map(column -> inRange(() -> names.apply(column), times))
        .orElseGet(
            () ->
                Trees.or(
                    relation.members().stream()
                        .map(
                            table ->
                                Trees.and(
                                    isFrom(table, names),
                                    inRange(
                                        () -> names.apply(table.mapping().timestampField()),
                                        times)))
                        .toList()));
  }

  /** That a row of a pattern is one of this table. */
  public static SqlNode isFrom(TableView table) {
    return isFrom(table, SelectBuilder::name);
  }

  private static SqlNode isFrom(TableView table, Function<String, SqlNode> names) {
    return Trees.call(
        SqlStdOperatorTable.EQUALS,
        names.apply(Relation.INDEX_COLUMN),
        SelectBuilder.text(table.id().value()));
  }

  private static SqlNode inRange(Supplier<SqlNode> column, TimeRange times) {
    if (times.minMicros() > times.maxMicros()) {
      return SqlLiteral.createBoolean(false, SqlParserPos.ZERO);
    }
    List<SqlNode> bounds = new ArrayList<>();
    if (times.minMicros() != Long.MIN_VALUE) {
      bounds.add(
          compare(column.get(), SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, times.minMicros()));
    }
    if (times.maxMicros() != Long.MAX_VALUE) {
      bounds.add(compare(column.get(), SqlStdOperatorTable.LESS_THAN, times.maxMicros() + 1));
    }
    return Trees.and(bounds);
  }

  private static SqlNode compare(SqlNode column, SqlOperator operator, long micros) {
    return Trees.call(operator, column, SelectBuilder.time(Instants.ofMicros(micros)));
  }
}
