package org.siglake.datafile.parquet;

import java.util.Arrays;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.siglake.datafile.column.ColumnValues;

/** The least and the greatest value of a page, as Parquet records them. */
final class PageBounds {
  private PageBounds() {}

  /** Takes the first so many of some rows, which have each of the page's values and no null. */
  static Statistics<?> of(ColumnValues values, int[] rows, int count, PrimitiveType type) {
    Statistics<?> bounds = Statistics.createStats(type);
    TypeID kind = values.type();
    if (values.holdsBytes()) {
      addExtremes(values, rows, count, bounds);
      return bounds;
    }
    for (int i = 0; i < count; i++) {
      long number = values.number(rows[i]);
      switch (kind) {
        case DOUBLE -> bounds.updateStats(Double.longBitsToDouble(number));
        case BOOLEAN -> bounds.updateStats(number == 1);
        default -> bounds.updateStats(number);
      }
    }
    return bounds;
  }

  private static void addExtremes(
      ColumnValues values, int[] rows, int count, Statistics<?> bounds) {
    if (count == 0) {
      return;
    }
    int least = rows[0];
    int greatest = rows[0];
    for (int i = 1; i < count; i++) {
      least = compare(values, rows[i], least) < 0 ? rows[i] : least;
      greatest = compare(values, rows[i], greatest) > 0 ? rows[i] : greatest;
    }
    bounds.updateStats(binary(values, least));
    bounds.updateStats(binary(values, greatest));
  }

  private static int compare(ColumnValues values, int one, int other) {
    byte[] bytes = values.bytes();
    return Arrays.compareUnsigned(
        bytes, values.start(one), values.end(one), bytes, values.start(other), values.end(other));
  }

  private static Binary binary(ColumnValues values, int row) {
    return Binary.fromReusedByteArray(
        values.bytes(), values.start(row), values.end(row) - values.start(row));
  }
}
