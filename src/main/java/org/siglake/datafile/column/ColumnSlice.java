package org.siglake.datafile.column;

import org.jspecify.annotations.Nullable;

/**
 * The next rows of a column that is being written.
 *
 * @param positions for each row, where its value is among the values, which then only grow until
 *     the row group ends. Without them, each value is a row.
 */
@SuppressWarnings("ArrayRecordComponent")
public record ColumnSlice(ColumnValues values, int @Nullable [] positions) {
  public static ColumnSlice of(ColumnValues values) {
    return new ColumnSlice(values, null);
  }

  /** With a value for each row. */
  public ColumnValues expanded() {
    if (positions == null) {
      return values;
    }
    ColumnValues rows = new ColumnValues(values.column());
    for (int position : positions) {
      rows.add(values, position);
    }
    return rows;
  }
}
