package org.siglake.sql.plan;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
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
      restrict(select, select.getFrom(), hidden);
    }
  }

  private void restrict(SqlSelect select, SqlNode from, Set<String> hidden) {
    if (SqlUtil.stripAs(from) instanceof SqlJoin join) {
      narrowSides(join, hidden);
    } else if (from instanceof SqlCall alias
        && alias.getKind() == SqlKind.AS
        && alias.operandCount() > 2) {
      select.setFrom(narrowed(from, hidden));
    } else {
      relation(from, hidden)
          .ifPresent(
              relation -> {
                List<SqlNode> conditions = new ArrayList<>(Trees.conjuncts(select.getWhere()));
                conditions.add(condition(relation, times));
                select.setWhere(Trees.and(conditions));
              });
    }
  }

  /** A condition in WHERE would turn an outer join into an inner one. */
  private void narrowSides(SqlJoin join, Set<String> hidden) {
    join.setLeft(narrowed(join.getLeft(), hidden));
    join.setRight(narrowed(join.getRight(), hidden));
  }

  private SqlNode narrowed(SqlNode from, Set<String> hidden) {
    SqlNode source = SqlUtil.stripAs(from);
    if (source instanceof SqlJoin join) {
      narrowSides(join, hidden);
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
    return relation
        .timeColumn()
        .map(column -> inRange(column, times))
        .orElseGet(
            () ->
                Trees.or(
                    relation.members().stream()
                        .map(
                            table ->
                                Trees.and(
                                    isFrom(table),
                                    inRange(table.mapping().timestampField(), times)))
                        .toList()));
  }

  /** That a row of a pattern is one of this table. */
  public static SqlNode isFrom(TableView table) {
    return Trees.call(
        SqlStdOperatorTable.EQUALS,
        SelectBuilder.name(Relation.INDEX_COLUMN),
        SelectBuilder.text(table.id().value()));
  }

  private static SqlNode inRange(String column, TimeRange times) {
    if (times.minMicros() > times.maxMicros()) {
      return SqlLiteral.createBoolean(false, SqlParserPos.ZERO);
    }
    List<SqlNode> bounds = new ArrayList<>();
    if (times.minMicros() != Long.MIN_VALUE) {
      bounds.add(compare(column, SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, times.minMicros()));
    }
    if (times.maxMicros() != Long.MAX_VALUE) {
      bounds.add(compare(column, SqlStdOperatorTable.LESS_THAN, times.maxMicros() + 1));
    }
    return Trees.and(bounds);
  }

  private static SqlNode compare(String column, SqlOperator operator, long micros) {
    return Trees.call(
        operator, SelectBuilder.name(column), SelectBuilder.time(Instants.ofMicros(micros)));
  }
}
