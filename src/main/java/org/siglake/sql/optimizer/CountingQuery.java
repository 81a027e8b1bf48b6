package org.siglake.sql.optimizer;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.HiddenColumn;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.plan.scan.MetadataCounts;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.TableReference;
import org.siglake.sql.plan.scan.TimeConstants;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.MatchOperator;
import org.siglake.sql.tree.Trees;

/**
 * A SELECT on one table that only counts its rows: in all, by buckets of time, by one key, or with
 * their first and last times. Not thread-safe.
 */
final class CountingQuery {
  private static final Set<String> HEEDLESS_OF_REPEATS =
      Set.of("min", "max", "approx_distinct", "approx_count_distinct");

  private final SqlSelect select;
  private final String alias;
  private final Relation relation;
  private final FieldReference time;
  private final TimeConstants times;
  private final List<SqlNode> rowConditions = new ArrayList<>();
  private final List<SqlNode> keyConditions = new ArrayList<>();
  private final Set<FieldReference> keys = new HashSet<>();
  private final Set<TimeGrid> grids = new HashSet<>();
  private boolean extremes;

  private CountingQuery(TableReference reference, Relation relation, TimeConstants times) {
    this.select = reference.select();
    this.alias = reference.alias().orElseThrow();
    this.relation = relation;
    this.time = new FieldReference.Column(relation.timeColumn().orElseThrow());
    this.times = times;
  }

  /** The reference must be alone in a SELECT that groups, or is DISTINCT. */
  static Optional<CountingQuery> of(
      TableReference reference, Relation relation, TimeConstants times) {
    if (relation.timeColumn().isEmpty()) {
      return Optional.empty();
    }
    CountingQuery query = new CountingQuery(reference, relation, times);
    return query.analyse() ? Optional.of(query) : Optional.empty();
  }

  Optional<FieldReference> key() {
    return keys.stream().findFirst();
  }

  Optional<TimeGrid> grid() {
    return grids.stream().findFirst();
  }

  boolean needsExtremes() {
    return extremes;
  }

  /** The parts of WHERE that accelerators must settle. */
  List<SqlNode> rowConditions() {
    return rowConditions;
  }

  /** The parts of WHERE that depend on the key alone, which the engine applies to the counts. */
  List<SqlNode> keyConditions() {
    return keyConditions;
  }

  /** Has the SELECT add up weights where it counted rows, and keep only the key's conditions. */
  void rewrite() {
    select.setWhere(keyConditions.isEmpty() ? null : Trees.and(keyConditions));
    outputClauses().forEach(clause -> Trees.replaceChildren(clause, this::weigh));
    if (select.getHaving() != null) {
      select.setHaving(weigh(select.getHaving()));
    }
  }

  private boolean analyse() {
    if (!select.getWindowList().isEmpty()
        || select.getQualify() != null
        || !outputClauses().allMatch(this::isCountable)) {
      return false;
    }
    List<SqlNode> conditions = Trees.conjuncts(select.getWhere());
    // Counts answer for a key alone with no page read. Beside a search, its column must be read.
    boolean searches =
        conditions.stream().anyMatch(one -> Trees.contains(one, CountingQuery::isMatch));
    for (SqlNode condition : conditions) {
      Set<FieldReference> subjects = new HashSet<>(keys);
      if (!extremes
          && !(searches && keys.isEmpty() && ValueEquality.of(condition, alias).isPresent())
          && collectSubjects(condition, subjects)
          && subjects.size() == 1
          && subjects.stream().allMatch(this::isCounted)) {
        keys.addAll(subjects);
        keyConditions.add(condition);
      } else {
        rowConditions.add(condition);
      }
    }
    return grids.size() <= 1
        && keys.size() <= (extremes ? 0 : 1)
        && keys.stream().allMatch(this::isCounted);
  }

  private static boolean isMatch(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof MatchOperator;
  }

  private Stream<SqlNode> outputClauses() {
    return Stream.<SqlNode>of(
            select.getSelectList(), select.getGroup(), select.getHaving(), select.getOrderList())
        .filter(Objects::nonNull);
  }

  private boolean isCountable(SqlNode node) {
    Optional<FieldReference> subject = FieldReference.of(node, alias);
    if (subject.isPresent()) {
      keys.add(subject.get());
      return true;
    }
    if (node instanceof SqlIdentifier name) {
      return name.isSimple() && !Trees.selectedAs(name, select).isEmpty();
    }
    if (Trees.isUnsteady(node) || node.getKind() == SqlKind.OVER) {
      return false;
    }
    if (!(node instanceof SqlCall call)) {
      return Trees.children(node).stream().allMatch(this::isCountable);
    }
    String name = Functions.name(call);
    if (TimeGrid.FUNCTIONS.contains(name) && isTime(call.operand(1))) {
      Optional<TimeGrid> grid = TimeGrid.of(call, times);
      grid.ifPresent(grids::add);
      return grid.isPresent();
    }
    if ((name.equals("min") || name.equals("max"))
        && call.operandCount() == 1
        && isTime(call.operand(0))) {
      extremes = true;
      return true;
    }
    if (call.getKind() == SqlKind.AS) {
      return isCountable(call.operand(0));
    }
    boolean fits =
        !call.getOperator().isAggregator()
            || name.equals("count")
            || HEEDLESS_OF_REPEATS.contains(name);
    return fits && Trees.children(call).stream().allMatch(this::isCountable);
  }

  /** Returns false if the value depends on more than the subjects. */
  private boolean collectSubjects(SqlNode node, Set<FieldReference> subjects) {
    Optional<FieldReference> subject = FieldReference.of(node, alias);
    subject.ifPresent(subjects::add);
    return subject.isPresent()
        || (!(node instanceof SqlIdentifier)
            && !Trees.isUnsteady(node)
            && Trees.children(node).stream().allMatch(child -> collectSubjects(child, subjects)));
  }

  /** Whether files may have group counts for it, with the type that the query sees. */
  private boolean isCounted(FieldReference subject) {
    if (!(subject instanceof FieldReference.Column column)) {
      return true;
    }
    return relation.members().stream()
        .allMatch(
            table -> {
              NestedField own = relation.source(table, column.name()).orElse(null);
              return own != null
                  && !subject.equals(time)
                  && !own.equals(HiddenColumn.SEQ.field())
                  && table.mapping().isCounted(own.name());
            });
  }

  private boolean isTime(SqlNode node) {
    return FieldReference.of(node, alias).equals(Optional.of(time));
  }

  private SqlNode weigh(SqlNode node) {
    if (!Functions.name(node).equals("count") || Trees.isDistinct((SqlCall) node)) {
      Trees.replaceChildren(node, this::weigh);
      return node;
    }
    SqlParserPos position = node.getParserPosition();
    SqlNode weight = new SqlIdentifier(List.of(alias, MetadataCounts.WEIGHT), position);
    List<SqlNode> operands = new ArrayList<>();
    for (SqlNode operand : Trees.children(node)) {
      if (Functions.name(operand).startsWith(Functions.CLAUSE_MARK)) {
        operands.add(operand);
      } else {
        SqlNode present = Trees.call(SqlStdOperatorTable.IS_NOT_NULL, operand);
        weight =
            Trees.call(SqlStdOperatorTable.MULTIPLY, weight, Trees.cast(present, CastType.BIGINT));
      }
    }
    operands.add(0, weight);
    SqlNode sum = Functions.call("sum", position, operands.toArray(SqlNode[]::new));
    return Trees.cast(Trees.call("coalesce", sum, Trees.number(0, position)), CastType.BIGINT);
  }
}
