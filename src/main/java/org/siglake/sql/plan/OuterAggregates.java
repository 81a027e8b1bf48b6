package org.siglake.sql.plan;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.siglake.sql.tree.Trees;

/**
 * An aggregate whose arguments all come from an outer SELECT belongs to that one, and groups its
 * rows, though it stands in a subquery. Calcite does not see that.
 */
final class OuterAggregates {
  private OuterAggregates() {}

  /** The SELECT must have been validated, so that each name has its table before it. */
  static boolean group(SqlSelect select, Validator validator) {
    SqlNodeList items = select.getSelectList();
    return Trees.contains(items, node -> node instanceof SqlSelect)
        && hasAggregateOf(tables(select, validator), items, validator);
  }

  private static boolean hasAggregateOf(Set<String> tables, SqlNode node, Validator validator) {
    Set<String> visible = new HashSet<>(tables);
    if (node instanceof SqlSelect inner) {
      visible.removeAll(tables(inner, validator));
    } else if (node.getKind() == SqlKind.OVER) {
      return Trees.children(node).stream()
          .flatMap(part -> Trees.children(part).stream())
          .anyMatch(argument -> hasAggregateOf(tables, argument, validator));
    } else if (node instanceof SqlCall call && call.getOperator().isAggregator()) {
      return Trees.contains(call, part -> isColumn(part, tables::contains))
          && !Trees.contains(call, part -> isColumn(part, table -> !tables.contains(table)));
    }
    return Trees.children(node).stream()
        .anyMatch(child -> hasAggregateOf(visible, child, validator));
  }

  private static boolean isColumn(SqlNode node, Predicate<String> ofTable) {
    return node instanceof SqlIdentifier name
        && name.names.size() == 2
        && ofTable.test(name.names.get(0).toLowerCase(Locale.ROOT));
  }

  private static Set<String> tables(SqlSelect select, Validator validator) {
    return new Columns(validator, select)
        .all().stream()
            .map(column -> column.table().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
  }
}
