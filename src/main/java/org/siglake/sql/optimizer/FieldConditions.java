package org.siglake.sql.optimizer;

import java.util.function.Predicate;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.RowMatches;
import org.siglake.freshness.TableFields;
import org.siglake.freshness.TableView;

/** What a file's metadata tells of whether its rows have a field, or an array in it. */
final class FieldConditions {
  private FieldConditions() {}

  /** Of a row with an attribute, or with a path in a column of JSON. */
  static Condition mayHave(TableView table, String path) {
    return onlyIf(index -> new TableFields(table, () -> {}).mayHave(path, index));
  }

  static Condition mayHaveArray(TableView table, String path) {
    return onlyIf(index -> new TableFields(table, () -> {}).mayHaveArray(path, index));
  }

  /** Of a row whose value in a column of text is an array's JSON. */
  static Condition mayBeArray(NestedField column) {
    return onlyIf(index -> index.mayHaveValue(column.fieldId(), value -> value.startsWith("[")));
  }

  private static Condition onlyIf(Predicate<RowIndex> possible) {
    return Condition.asking(
        (index, rows) -> RowMatches.atMost(possible.test(index) ? rows : new RoaringBitmap()));
  }
}
