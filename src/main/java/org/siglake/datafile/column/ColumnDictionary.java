package org.siglake.datafile.column;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.Optional;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.bytes.ByteBuilder;

/**
 * Numbers and counts the values of a column that repeats few, for a dictionary and for group
 * counts. A row's code is one more than the number of its value, or 0 for null. Not thread-safe.
 */
public final class ColumnDictionary {
  /** Whoever reads one row has to decode the whole dictionary. */
  private static final int MAX_BYTES = 256 * 1024;

  /** More values than this are taken for ids, unless they repeat. */
  private static final int FEW_VALUES = 3072;

  private static final int NO_ROOM = -1;

  private final DictionaryBuilder numbers = new DictionaryBuilder();
  private final ColumnValues entries;
  private final ByteBuilder number = new ByteBuilder();
  private int[] counts = new int[16];
  private int rows;

  /** For the slices that have positions, the code at each that has been met. */
  private char[] known = new char[0];

  public ColumnDictionary(NestedField column) {
    this.entries = new ColumnValues(column);
  }

  /** The code of each row. Nothing if the values are too many, after which it is of no more use. */
  public Optional<char[]> add(ColumnSlice slice) {
    ColumnValues values = slice.values();
    int[] positions = slice.positions();
    char[] codes = new char[positions == null ? values.size() : positions.length];
    if (positions != null && known.length < values.size()) {
      known = Arrays.copyOf(known, 2 * values.size());
    }
    for (int row = 0; row < codes.length; row++) {
      int code = positions == null ? code(values, row) : knownCode(values, positions[row]);
      if (code == NO_ROOM) {
        return Optional.empty();
      }
      codes[row] = (char) code;
      counts[code]++;
    }
    rows += codes.length;
    return entries.size() <= FEW_VALUES || repeats() ? Optional.of(codes) : Optional.empty();
  }

  /** Whether a dictionary saves room. */
  public boolean repeats() {
    int present = rows - counts[0];
    return entries.size() <= present - (present + 3) / 4;
  }

  /** The different values, by their numbers. */
  public ColumnValues entries() {
    return entries;
  }

  /** How many rows have the value of a number. */
  public int count(int entry) {
    return counts[entry + 1];
  }

  private int knownCode(ColumnValues values, int position) {
    int code = known[position] == 0 ? code(values, position) : known[position];
    known[position] = (char) code;
    return code;
  }

  private int code(ColumnValues values, int row) {
    if (values.isNull(row)) {
      return 0;
    }

    int entry =
        values.holdsBytes()
            ? numbers.lookUp(values.bytes(), values.start(row), values.end(row), MAX_BYTES)
            : numbers.lookUp(
                number.clear().appendLong(values.number(row)).array(), 0, Long.BYTES, MAX_BYTES);
    if (entry == entries.size()) {
      entries.add(values, row);
      counts = Ints.ensureCapacity(counts, entry + 2, entry);
    }
    return entry < 0 || entry >= Character.MAX_VALUE ? NO_ROOM : entry + 1;
  }
}
