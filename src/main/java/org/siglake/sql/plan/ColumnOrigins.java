package org.siglake.sql.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.plan.Columns.Origin;
import org.siglake.sql.plan.scan.Relation;

/**
 * Traces one column through subqueries to the stored columns that it is from: one for each branch
 * of a union, in order, with a null for a branch that computes it or repeats an earlier one.
 */
final class ColumnOrigins {
  private record Visit(SqlValidatorNamespace table, int index) {}

  private final Validator validator;
  private final List<@Nullable Origin> found = new ArrayList<>();

  /** A WITH may name itself, or be named by many branches. */
  private final Set<Visit> visited = new HashSet<>();

  private ColumnOrigins(Validator validator) {
    this.validator = validator;
  }

  static List<@Nullable Origin> of(
      Validator validator, SqlValidatorScope within, SqlNode expression) {
    ColumnOrigins origins = new ColumnOrigins(validator);
    origins.trace(within, expression);
    return origins.found;
  }

  static List<@Nullable Origin> of(Validator validator, SqlValidatorNamespace table, int index) {
    ColumnOrigins origins = new ColumnOrigins(validator);
    origins.trace(table, index);
    return origins.found;
  }

  private void trace(SqlValidatorScope within, SqlNode expression) {
    if (expression instanceof SqlIdentifier name) {
      SqlQualified qualified = within.fullyQualify(name);
      SqlValidatorNamespace table = requireNonNull(qualified.namespace);
      RelDataTypeField field = table.getRowType().getField(qualified.suffix().get(0), false, false);
      if (field != null) {
        trace(table, field.getIndex());
        return;
      }
    }
    found.add(null);
  }

  private void trace(@Nullable SqlValidatorNamespace table, int index) {
    if (table == null || !visited.add(new Visit(table, index))) {
      found.add(null);
      return;
    }
    Optional<Relation> stored = TenantTables.behind(table);
    if (stored.isPresent()) {
      found.add(new Origin(stored.get(), stored.get().allColumns().get(index).name()));
      return;
    }
    SqlNode node = table.resolve().getNode();
    if (node instanceof SqlSelect select) {
      trace(validator.scopeOf(select), SqlUtil.stripAs(select.getSelectList().get(index)));
    } else if (node instanceof SqlWithItem item) {
      trace(validator.getNamespace(item.query), index);
    } else if (node instanceof SqlWith with) {
      trace(validator.getNamespace(with.body), index);
    } else if (node instanceof SqlCall union && union.getKind() == SqlKind.UNION) {
      union.getOperandList().forEach(branch -> trace(validator.getNamespace(branch), index));
    } else if (node instanceof SqlCall call
        && (call.isA(SqlKind.SET_QUERY) || call.getKind() == SqlKind.AS)) {
      trace(validator.getNamespace(call.<SqlNode>operand(0)), index);
    } else {
      found.add(null);
    }
  }
}
