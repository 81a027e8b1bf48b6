package org.siglake.sql.plan.search;

import com.google.common.collect.Iterables;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.freshness.TableFields;
import org.siglake.freshness.TableView;
import org.siglake.mapping.TimeRange;

/** Tells from bounds and counts whether rows have a value in a column, other than its filler. */
final class ColumnPresence {
  private ColumnPresence() {}

  /** False only if no file or batch that reaches into a range of event times has one. */
  static boolean mayHave(TableView table, String name, TimeRange times, Runnable checkpoint) {
    NestedField column = table.schema().caseInsensitiveFindField(name);
    if (column == null) {
      return false;
    }
    Optional<String> filler = table.mapping().filler(column.name());
    Expression present =
        filler
            .map(
                text ->
                    Expressions.or(
                        Expressions.lessThan(column.name(), text),
                        Expressions.greaterThan(column.name(), text)))
            .orElse(Expressions.notNull(column.name()));
    InclusiveMetricsEvaluator bounds = new InclusiveMetricsEvaluator(table.schema(), present);
    Predicate<String> isSent = value -> !filler.equals(Optional.of(value));
    return table.files().stream()
            .filter(file -> table.times(file).overlaps(times))
            .anyMatch(file -> file.columnSizes().containsKey(column.fieldId()) && bounds.eval(file))
        || Iterables.any(
            new TableFields(table, checkpoint).batches(times),
            batch -> batch.index().mayHaveValue(column.fieldId(), isSent));
  }
}
