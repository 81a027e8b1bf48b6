package org.siglake.sql.optimizer;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.siglake.datafile.index.RowMatches;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.tree.Trees;

/** A test of whether a column or an attribute has one of some texts: {@code =} or {@code IN}. */
record ValueEquality(SqlNode side, FieldReference subject, Set<String> values) {

  static Optional<ValueEquality> of(SqlNode node, String alias) {
    if (!(node instanceof SqlCall call) || call.operandCount() != 2) {
      return Optional.empty();
    }
    if (call.getKind() == SqlKind.IN && call.operand(1) instanceof SqlNodeList list) {
      return of(call.operand(0), list, alias);
    }
    return call.getKind() == SqlKind.EQUALS
        ? of(call.operand(0), List.<SqlNode>of(call.operand(1)), alias)
            .or(() -> of(call.operand(1), List.<SqlNode>of(call.operand(0)), alias))
        : Optional.empty();
  }

  private static Optional<ValueEquality> of(SqlNode side, List<SqlNode> constants, String alias) {
    List<String> values = constants.stream().flatMap(item -> Trees.string(item).stream()).toList();
    return FieldReference.of(side, alias)
        .filter(subject -> values.size() == constants.size())
        .map(subject -> new ValueEquality(side, subject, new LinkedHashSet<>(values)));
  }

  /** By the counts and the pages of a column with few values, or else by tokens and by reading. */
  Condition condition(TextConditions text) {
    Condition counted =
        (file, rows) ->
            file.columnOf(subject)
                .flatMap(column -> file.index().map(index -> index.withValue(column, values, rows)))
                .orElse(RowMatches.atMost(rows));
    return counted.refinedBy(
        text.isOneOf(values, subject instanceof FieldReference.Attribute it ? it.name() : null));
  }
}
