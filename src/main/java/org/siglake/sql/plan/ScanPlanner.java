package org.siglake.sql.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;
import org.siglake.freshness.Completeness;
import org.siglake.freshness.TableView;
import org.siglake.sql.plan.scan.FilterTranslator;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.RelationScan;
import org.siglake.sql.plan.scan.ScanPlan;
import org.siglake.sql.plan.scan.TableReference;
import org.siglake.sql.plan.scan.TimeBounds;
import org.siglake.sql.plan.scan.TimeConstants;
import org.siglake.sql.tree.Trees;

/** Finds each reference to a table, and the conditions that all of its useful rows must meet. */
public final class ScanPlanner {
  private final Validator validator;
  private final TimeConstants times;
  private final Map<TableReference, RelationScan> scans = new LinkedHashMap<>();

  private Completeness completeness = Completeness.WHOLE;

  public record Pruned(Map<TableReference, RelationScan> scans, Completeness completeness) {}

  private ScanPlanner(Validator validator, TimeConstants times) {
    this.validator = validator;
    this.times = times;
  }

  public static Pruned plan(SqlNode query, Validator validator, TimeConstants times) {
    ScanPlanner planner = new ScanPlanner(validator, times);
    Trees.forEach(query, planner::visit);
    return new Pruned(planner.scans, planner.completeness);
  }

  private void visit(SqlNode node) {
    if (node instanceof SqlSelect select && select.getFrom() != null) {
      from(select, select.getFrom(), with(List.of(), select.getWhere()));
    }
  }

  private void from(SqlSelect select, SqlNode from, List<SqlNode> conditions) {
    if (from instanceof SqlJoin join) {
      SqlNode on = join.getConditionType() == JoinConditionType.ON ? join.getCondition() : null;
      boolean keepsLeft = join.getJoinType().generatesNullsOnRight();
      boolean keepsRight = join.getJoinType().generatesNullsOnLeft();
      // ON removes no row from a side that is kept. And to prune the other side by an outer
      // condition would pad its partners with nulls, which that condition might then accept.
      from(
          select, join.getLeft(), with(keepsRight ? List.of() : conditions, keepsLeft ? null : on));
      from(
          select,
          join.getRight(),
          with(keepsLeft ? List.of() : conditions, keepsRight ? null : on));
    } else if (SqlUtil.stripAs(from) instanceof SqlIdentifier table) {
      boolean renamesColumns = from instanceof SqlCall alias && alias.operandCount() > 2;
      List<SqlNode> usable = renamesColumns ? List.of() : conditions;
      Optional<String> name =
          Optional.ofNullable(renamesColumns ? null : SqlValidatorUtil.alias(from));
      TableReference reference = new TableReference(select, table, name, usable);
      TenantTables.behind(requireNonNull(validator.getNamespace(table)))
          .ifPresent(relation -> scans.put(reference, scan(relation, reference)));
    }
  }

  private RelationScan scan(Relation relation, TableReference reference) {
    List<ScanPlan> tables = new ArrayList<>();
    for (TableView member : relation.members()) {
      Expression filter =
          FilterTranslator.of(reference, relation.unconvertedColumns(member), times);
      tables.add(ScanPlan.of(member, filter));
      Completeness own = member.completeness();
      completeness =
          completeness.plus(
              own.losses().isEmpty()
                  ? own
                  : own.within(TimeBounds.of(filter, member.mapping().timestampField())));
    }
    completeness = completeness.plus(relation.waiting());
    return new RelationScan(relation, tables);
  }

  private static List<SqlNode> with(List<SqlNode> conditions, @Nullable SqlNode another) {
    return Stream.concat(conditions.stream(), Stream.ofNullable(another)).toList();
  }
}
