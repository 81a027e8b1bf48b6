package org.siglake.sql.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.plan.search.FieldIdentifiers;
import org.siglake.sql.syntax.DistinctOn;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/**
 * Resolves the unqualified names of one SELECT as PostgreSQL does, where Calcite would not: an
 * input column wins over an alias, and a column of {@code JOIN ... USING} is one column everywhere.
 */
final class BareNames {
  /** Among the operands of a join. */
  private static final int CONDITION = 5;

  private final Validator validator;
  private final SqlSelect select;
  private final Columns columns;
  private final FieldIdentifiers fields;
  private final Set<String> sharedColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private boolean leftSideMayBeNull;

  BareNames(Validator validator, SqlSelect select, FieldIdentifiers fields) {
    this.fields = fields;
    this.validator = validator;
    this.select = select;
    this.columns = new Columns(validator, select);
    readJoins(select.getFrom());
  }

  void resolve() {
    Trees.replaceChildren(select.getSelectList(), this::selectItem);
    if (select.getWhere() != null) {
      select.setWhere(replaceNames(select.getWhere(), this::columnOrField));
    }
    if (select.getGroup() != null) {
      replaceNames(select.getGroup(), this::columnOrAlias);
    }
    if (select.getHaving() != null) {
      select.setHaving(replaceNames(select.getHaving(), this::columnOrAlias));
    }
    if (select.getQualify() != null) {
      select.setQualify(replaceNames(select.getQualify(), this::columnOrAlias));
    }
    if (select.getOrderList() != null) {
      Trees.replaceChildren(select.getOrderList(), this::sortKey);
    }
  }

  /** This comes before the rest, as Calcite checks each ON with its FROM. */
  static void resolveInJoins(@Nullable SqlNode from, FieldIdentifiers fields) {
    if (from instanceof SqlJoin join) {
      resolveInJoins(join.getLeft(), fields);
      resolveInJoins(join.getRight(), fields);
      if (join.getConditionType() == JoinConditionType.ON) {
        join.setOperand(
            CONDITION, replaceNames(requireNonNull(join.getCondition()), fields::meaning));
      }
    }
  }

  private void readJoins(@Nullable SqlNode from) {
    if (from instanceof SqlJoin join) {
      TableRowType.refuseHiddenInUsing(join, validator);
      sharedColumns.addAll(requireNonNullElse(validator.usingNames(join), List.of()));
      leftSideMayBeNull |= join.getJoinType().generatesNullsOnLeft();
      readJoins(join.getLeft());
      readJoins(join.getRight());
    }
  }

  private SqlNode selectItem(SqlNode item) {
    if (!(item instanceof SqlIdentifier name) || name.isStar()) {
      return replaceNames(item, this::columnOrField);
    }
    Optional<SqlNode> field = fields.meaning(name);
    if (field.isEmpty() && !name.isSimple()) {
      // The result's column is then spelt as the table's is.
      return validator.scopeOf(select).fullyQualify(name).identifier;
    }
    SqlNode resolved = field.or(() -> column(name)).orElse(name);
    return field.isEmpty() && resolved instanceof SqlIdentifier
        ? resolved
        : Trees.as(resolved, String.join(".", name.names));
  }

  /** A name on its own in ORDER BY is an output column first. */
  private SqlNode sortKey(SqlNode key) {
    if (key.isA(Trees.DIRECTIONS) || DistinctOn.isMark(key)) {
      Trees.replaceChildren(key, this::sortKey);
      return key;
    }
    boolean output =
        key instanceof SqlIdentifier name && name.isSimple() && aliased(name).isPresent();
    return output ? key : replaceNames(key, this::columnOrAlias);
  }

  private static SqlNode replaceNames(
      SqlNode node, Function<SqlIdentifier, Optional<SqlNode>> meaning) {
    if (node instanceof SqlIdentifier name) {
      return meaning.apply(name).orElse(name);
    }
    if (node.isA(SqlKind.QUERY)) {
      return node;
    }
    // The last operand of AS, and a bare name after OVER or at the start of a window, is no column.
    if (node instanceof SqlWindow window) {
      replaceNames(window.getPartitionList(), meaning);
      replaceNames(window.getOrderList(), meaning);
    } else if (node instanceof SqlCall call
        && (call.getKind() == SqlKind.AS || call.getKind() == SqlKind.OVER)) {
      call.setOperand(0, replaceNames(call.operand(0), meaning));
      if (call.operand(1) instanceof SqlWindow window) {
        replaceNames(window, meaning);
      }
    } else {
      Trees.replaceChildren(node, child -> replaceNames(child, meaning));
    }
    return node;
  }

  private Optional<SqlNode> columnOrField(SqlIdentifier name) {
    return (name.isSimple() ? column(name) : Optional.<SqlNode>empty())
        .or(() -> fields.meaning(name));
  }

  private Optional<SqlNode> columnOrAlias(SqlIdentifier name) {
    if (!name.isSimple()) {
      return fields.meaning(name);
    }
    // Left bare, a number would be taken for a position.
    Optional<SqlNode> alias =
        aliased(name).map(item -> item instanceof SqlNumericLiteral ? notAPosition(item) : item);
    // "attr_get(attributes, 'zone') AS zone ... GROUP BY zone" must outlive the promotion of zone.
    boolean yields = columns.named(name.getSimple()).stream().allMatch(Columns.Column::yields);
    return alias
        .filter(
            item -> yields && !Trees.contains(item, node -> Trees.isColumn(node, name.getSimple())))
        .or(() -> column(name))
        .or(() -> alias)
        .or(() -> fields.meaning(name));
  }

  private Optional<SqlNode> column(SqlIdentifier name) {
    SqlParserPos position = name.getParserPosition();
    SqlNode[] found =
        columns.named(name.getSimple()).stream()
            .map(column -> column.reference(position))
            .toArray(SqlNode[]::new);
    if (found.length == 0) {
      return Optional.empty();
    }
    if (found.length > 1 && !sharedColumns.contains(name.getSimple())) {
      throw SqlErrors.at(
          name, "Column \"%s\" is ambiguous. Put its table's name before it.", name.getSimple());
    }
    return Optional.of(
        found.length > 1 && leftSideMayBeNull
            ? Functions.call("coalesce", position, found)
            : found[0]);
  }

  private Optional<SqlNode> aliased(SqlIdentifier name) {
    return Trees.selectedAs(name, select).stream().findFirst();
  }

  private static SqlNode notAPosition(SqlNode number) {
    return Trees.call("coalesce", number);
  }
}
