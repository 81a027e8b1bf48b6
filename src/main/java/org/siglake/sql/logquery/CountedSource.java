package org.siglake.sql.logquery;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.siglake.datafile.HiddenColumn;
import org.siglake.freshness.TableFields;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.mapping.TimeRange;
import org.siglake.sql.plan.Relation;

/**
 * Finds a plain source of a field, by which metadata can count. It takes one only where the paths
 * of the rows show that the field's other places are empty.
 */
record CountedSource(Relation relation, String field, TimeRange times, Runnable checkpoint) {

  /** The column with counts that holds every value, if all tables have the same one. */
  Optional<String> column() {
    Set<Optional<String>> columns =
        relation.members().stream().map(this::column).collect(Collectors.toSet());
    return columns.size() == 1 ? columns.iterator().next() : Optional.empty();
  }

  private Optional<String> column(TableView table) {
    DocMapping mapping = table.mapping();
    if (table.schema().caseInsensitiveFindField(field) == null
        && field.equals(HiddenColumn.LEVEL.sqlName())) {
      return Optional.of(field);
    }
    return mapping
        .field(field)
        .or(
            () ->
                mapping.columnOf(field).filter(unused -> !isColumn(table)).flatMap(mapping::field))
        .filter(column -> column.type() != FieldType.JSON && mapping.isCounted(column.name()))
        .filter(
            column ->
                Stream.of(field, column.name(), column.key())
                    .distinct()
                    .allMatch(key -> leadsOnlyTo(column.name(), key, table)))
        .map(FieldMapping::name);
  }

  private boolean leadsOnlyTo(String column, String key, TableView table) {
    return table.mapping().columnOf(key).orElse(column).equals(column)
        && !table.mapping().mayLeadIntoColumn(key)
        && !new TableFields(table, checkpoint)
            .mayHold(key, times, paths -> paths.mayHaveScalar(key));
  }

  /** Whether the field is an attribute alone, and a single scalar in each row that has it. */
  boolean isPlainAttribute() {
    return relation.members().stream()
        .allMatch(
            table ->
                !isColumn(table)
                    && table.mapping().columnOf(field).isEmpty()
                    && !table.mapping().mayLeadIntoColumn(field)
                    && !new TableFields(table, checkpoint)
                        .mayHold(field, times, paths -> paths.mayHaveSeveral(field)));
  }

  private boolean isColumn(TableView table) {
    return table.schema().caseInsensitiveFindField(field) != null
        && table.promotions().stream().noneMatch(promoted -> promoted.attribute().equals(field));
  }
}
