package org.siglake.sql.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.syntax.DistinctOn;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/**
 * Ends each ORDER BY that has a table's time with that table's {@code _seq}, in the time's
 * direction. A subquery between the two passes the number on, unless it merges rows. It works on a
 * validated tree, whose stars are expanded, so no result gains a column. Not thread-safe.
 */
final class TieBreaks {
  /** With any other, rows of one time are peers unless the frame is of ROWS, and must stay so. */
  private static final Set<String> BY_POSITION =
      Set.of("row_number", "lag", "lead", "ntile", "first_value");

  private static final Set<String> ORDERED_AGGREGATES =
      Set.of("array_agg", "string_agg", "first", "last", "first_value", "last_value", "any_value");

  private final Validator validator;
  private final Predicate<SqlSelect> isAggregate;
  private int carried;

  TieBreaks(Validator validator, Predicate<SqlSelect> isAggregate) {
    this.validator = validator;
    this.isAggregate = isAggregate;
  }

  void addTo(SqlNode query) {
    visit(query, null);
  }

  private void visit(SqlNode node, @Nullable SqlSelect around) {
    SqlSelect select = node instanceof SqlSelect inner ? inner : around;
    List.copyOf(Trees.children(node)).forEach(child -> visit(child, select));
    if (node instanceof SqlJoin join && join.isNatural()) {
      spellOut(join);
    } else if (node instanceof SqlSelect ordered && ordered.hasOrderBy() && keepsRows(ordered)) {
      SqlNodeList keys = requireNonNull(ordered.getOrderList());
      keys.addAll(lastKeys(keys.stream().map(key -> SortKey.of(key, ordered)).toList(), ordered));
    } else if (select != null && node instanceof SqlCall call) {
      if (call.getKind() == SqlKind.OVER && !isAggregate.test(select)) {
        orderWindow(call, select);
      } else if (ORDERED_AGGREGATES.contains(Functions.name(call)) && !Trees.isDistinct(call)) {
        Trees.replaceChildren(call, operand -> orderAggregate(operand, select));
      }
    }
  }

  /** The engine would join on the hidden columns too. */
  private void spellOut(SqlJoin join) {
    SqlParserPos position = join.getParserPosition();
    List<SqlIdentifier> shared =
        requireNonNull(validator.usingNames(join)).stream()
            .map(name -> new SqlIdentifier(name, position))
            .toList();
    if (!shared.isEmpty()) {
      join.setOperand(1, SqlLiteral.createBoolean(false, position));
      join.setOperand(4, JoinConditionType.USING.symbol(position));
      join.setOperand(5, new SqlNodeList(shared, position));
    }
  }

  private SqlNode orderAggregate(SqlNode operand, SqlSelect select) {
    return Functions.name(operand).equals(Functions.ORDER_CLAUSE)
        ? Functions.call(
            Functions.ORDER_CLAUSE,
            operand.getParserPosition(),
            withLastKeys(Trees.children(operand), select).toArray(SqlNode[]::new))
        : operand;
  }

  /** The call gets a window of its own, since others may share a named one. */
  private void orderWindow(SqlCall over, SqlSelect select) {
    SqlWindow window = validator.resolveWindow(over.operand(1), validator.getSelectScope(select));
    // A window that is built on another loses its frame when it is resolved.
    SqlWindow frame =
        over.operand(1) instanceof SqlWindow given && given.getLowerBound() != null
            ? given
            : window;
    String function = Functions.name(over.operand(0));
    boolean allowed =
        frame.getLowerBound() == null ? BY_POSITION.contains(function) : frame.isRows();
    List<SqlNode> keys = allowed ? withLastKeys(window.getOrderList(), select) : List.of();
    if (keys.size() > window.getOrderList().size()) {
      SqlWindow own = SqlNode.clone(frame);
      own.setOperand(0, null);
      own.setOperand(1, null);
      own.setPartitionList(window.getPartitionList());
      own.setOrderList(new SqlNodeList(keys, window.getParserPosition()));
      over.setOperand(1, own);
    }
  }

  private List<SqlNode> withLastKeys(List<SqlNode> keys, SqlSelect select) {
    List<SqlNode> all = new ArrayList<>(keys);
    all.addAll(
        lastKeys(keys.stream().map(key -> qualified(SortKey.of(key), select)).toList(), select));
    return all;
  }

  /** The names in a WINDOW clause are left as they were written. */
  private SortKey qualified(SortKey key, SqlSelect select) {
    List<Columns.Column> found =
        key.expression() instanceof SqlIdentifier name && name.isSimple()
            ? new Columns(validator, select).named(name.getSimple())
            : List.of();
    return found.size() == 1
        ? new SortKey(found.get(0).reference(SqlParserPos.ZERO), key.descending(), key.nullsFirst())
        : key;
  }

  /** One for each table whose time is among some keys. */
  private List<SqlNode> lastKeys(List<SortKey> keys, SqlSelect select) {
    Set<String> tables = new HashSet<>();
    List<SqlNode> added = new ArrayList<>();
    for (SortKey key : keys) {
      Optional<Supplier<SqlIdentifier>> seq = seqOf(key.expression(), select);
      if (seq.isPresent() && tables.add(tableOf(key.expression()))) {
        Stream.concat(Stream.of(seq.get().get()), indexOf(tableOf(key.expression()), select))
            .map(column -> key.descending() ? Trees.call(SqlStdOperatorTable.DESC, column) : column)
            .forEach(added::add);
      }
    }
    return added;
  }

  /**
   * Rows that are numbered by position may share a number with those of a pattern's other indexes.
   */
  private Stream<SqlIdentifier> indexOf(String table, SqlSelect select) {
    return new Columns(validator, select)
        .named(Relation.INDEX_COLUMN).stream()
            .filter(column -> column.table().equalsIgnoreCase(table) && column.origin() != null)
            .map(column -> column.reference(SqlParserPos.ZERO));
  }

  /**
   * If an expression is a table's time, a way to name the {@code _seq} of the same row. Subqueries
   * change only once that is called.
   */
  private Optional<Supplier<SqlIdentifier>> seqOf(SqlNode expression, SqlSelect select) {
    if (!(expression instanceof SqlIdentifier name) || name.names.size() != 2) {
      return Optional.empty();
    }
    SelectScope scope = validator.scopeOf(select);
    SqlValidatorNamespace table = requireNonNull(scope.fullyQualify(name).namespace);
    RelDataTypeField field = table.getRowType().getField(name.names.get(1), false, false);
    if (field == null || !scope.getChildren().contains(table)) {
      return Optional.empty();
    }
    return seqIn(table, field.getIndex())
        .map(
            seq ->
                () -> new SqlIdentifier(List.of(name.names.get(0), seq.get()), SqlParserPos.ZERO));
  }

  private Optional<Supplier<String>> seqIn(SqlValidatorNamespace table, int index) {
    Optional<Relation> stored = TenantTables.behind(table);
    if (stored.isPresent()) {
      return stored.get().isTime(stored.get().allColumns().get(index).name())
          ? Optional.of(() -> Relation.TIEBREAK_COLUMN)
          : Optional.empty();
    }
    SqlNode node = table.resolve().getNode();
    if (node instanceof SqlCall alias && alias.getKind() == SqlKind.AS) {
      return Optional.ofNullable(validator.getNamespace(alias.<SqlNode>operand(0)))
          .flatMap(inner -> seqIn(inner, index));
    }
    return carry(Trees.branches(node), index);
  }

  /** A way to make a query give the {@code _seq} that goes with one of its columns. */
  private Optional<Supplier<String>> carry(List<SqlSelect> branches, int index) {
    List<Supplier<String>> additions =
        branches.stream()
            .filter(this::keepsRows)
            .flatMap(select -> additionTo(select, index).stream())
            .toList();
    if (additions.isEmpty() || additions.size() < branches.size()) {
      return Optional.empty();
    }
    return Optional.of(() -> addToAll(additions));
  }

  /** Every branch gains a column, which the first one names. */
  private static String addToAll(List<Supplier<String>> additions) {
    List<String> names = new ArrayList<>();
    for (Supplier<String> addition : additions) {
      names.add(addition.get());
    }
    return names.get(0);
  }

  private Optional<Supplier<String>> additionTo(SqlSelect select, int index) {
    return seqOf(SqlUtil.stripAs(select.getSelectList().get(index)), select)
        .map(seq -> () -> append(seq.get(), select));
  }

  private String append(SqlIdentifier seq, SqlSelect select) {
    String name = Relation.TIEBREAK_COLUMN + ++carried;
    select.getSelectList().add(Trees.as(seq, name));
    return name;
  }

  private static String tableOf(SqlNode time) {
    return ((SqlIdentifier) time).names.get(0).toLowerCase(Locale.ROOT);
  }

  /** Whether each row of a SELECT comes from one row of each of its tables. */
  private boolean keepsRows(SqlSelect select) {
    return (!select.isDistinct() || !DistinctOn.keys(select).isEmpty())
        && !isAggregate.test(select);
  }
}
