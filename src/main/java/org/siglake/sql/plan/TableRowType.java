package org.siglake.sql.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ForwardingList;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rel.type.RelRecordType;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.SqlErrors;

/**
 * The columns of a stored table, as Calcite sees them. A hidden column is found by its name but is
 * not in the list, from which {@code *}, NATURAL JOIN and lists of aliases are made. A field's
 * index is its place in {@link Relation#allColumns}.
 */
final class TableRowType extends RelRecordType {

  private final List<RelDataTypeField> hidden;

  private TableRowType(List<RelDataTypeField> listed, List<RelDataTypeField> hidden) {
    super(StructKind.FULLY_QUALIFIED, listed, false);
    this.hidden = hidden;
  }

  static TableRowType of(Relation relation, RelDataTypeFactory types) {
    List<RelDataTypeField> fields = new ArrayList<>();
    for (NestedField column : relation.allColumns()) {
      RelDataType type = Typing.toCalcite(CastType.of(column).valueType(), types);
      fields.add(new RelDataTypeFieldImpl(column.name(), fields.size(), type));
    }
    int listed = relation.schema().columns().size();
    return new TableRowType(fields.subList(0, listed), fields.subList(listed, fields.size()));
  }

  /** USING makes columns of the result, which must be in the lists of both sides. */
  static void refuseHiddenInUsing(SqlJoin join, Validator validator) {
    for (SqlNode side : List.of(join.getLeft(), join.getRight())) {
      RelDataType row = requireNonNull(validator.getNamespace(side)).getRowType();
      for (String name : requireNonNullElse(validator.usingNames(join), List.<String>of())) {
        if (hiddenIn(row).stream().anyMatch(field -> field.getName().equalsIgnoreCase(name))) {
          throw SqlErrors.at(
              join, "USING cannot name the hidden column \"%s\". Compare it with ON.", name);
        }
      }
    }
  }

  /** The hidden fields of a table in FROM. A subquery has none. */
  static List<RelDataTypeField> hiddenIn(RelDataType row) {
    return row instanceof TableRowType table ? table.hidden : List.of();
  }

  /** Calcite gets a field that it has found from here, by its index. It iterates for all else. */
  @Override
  public List<RelDataTypeField> getFieldList() {
    List<RelDataTypeField> listed = super.getFieldList();
    return new ForwardingList<>() {
      @Override
      protected List<RelDataTypeField> delegate() {
        return listed;
      }

      @Override
      public RelDataTypeField get(int index) {
        return index < listed.size() ? listed.get(index) : hidden.get(index - listed.size());
      }
    };
  }

  @Override
  public @Nullable RelDataTypeField getField(String name, boolean caseSensitive, boolean elide) {
    return hidden.stream()
        .filter(field -> field.getName().equalsIgnoreCase(name))
        .findFirst()
        .orElseGet(() -> super.getField(name, caseSensitive, elide));
  }
}
