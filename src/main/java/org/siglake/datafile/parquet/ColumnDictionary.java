package org.siglake.datafile.parquet;

import java.util.Optional;
import org.siglake.bytes.ByteBuilder;

/**
 * A column that repeats few values, as a dictionary and as group counts need it.
 *
 * @param values a number as its eight bytes, little-endian
 * @param numbers for each row that is not null, in turn, that of its value
 */
@SuppressWarnings("ArrayRecordComponent")
public record ColumnDictionary(DictionaryBuilder values, int[] numbers) {

  /** Whoever reads one row has to decode the whole dictionary. */
  private static final int MAX_BYTES = 256 * 1024;

  /** Values that have hardly repeated by now are taken for ids. */
  private static final int TRIAL_VALUES = 4096;

  /** Nothing if there are too many. */
  public static Optional<ColumnDictionary> of(ColumnValues column) {
    DictionaryBuilder values = new DictionaryBuilder();
    int[] numbers = new int[column.size() - column.nullCount(0, column.size())];
    ByteBuilder number = new ByteBuilder();
    boolean text = column.holdsBytes();
    int count = 0;
    for (int row = 0; row < column.size(); row++) {
      if (!column.isNull(row)) {
        numbers[count++] =
            text
                ? values.of(column.bytes(), column.start(row), column.end(row))
                : values.of(number.clear().appendLong(column.number(row)).array(), 0, Long.BYTES);
        if (values.totalBytes() > MAX_BYTES
            || (count == TRIAL_VALUES && !repeat(values.size(), count))) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(new ColumnDictionary(values, numbers));
  }

  /** Whether a dictionary saves room. */
  public boolean repeat() {
    return repeat(values.size(), numbers.length);
  }

  private static boolean repeat(int distinct, int all) {
    return distinct < all - all / 4;
  }
}
