package org.siglake.datafile.parquet;

import com.google.common.primitives.Chars;
import java.io.IOException;
import java.util.Optional;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.column.ColumnDictionary;
import org.siglake.datafile.column.ColumnSlice;
import org.siglake.datafile.column.ColumnValues;

/**
 * Writes one column of one row group, a slice at a time, and chooses its encoding. A column that
 * repeats its values has a dictionary until they become too many. Not thread-safe.
 */
public final class ColumnChunkWriter {
  /** These take a few bits each, and every page costs a scan some time of its own. */
  private static final int DICTIONARY_PAGE_ROWS = 4 * PageEncoder.PAGE_ROWS;

  private final PageEncoder pages;
  private final ColumnDictionary dictionary;
  private final boolean rising;
  private boolean counting = true;
  private State state = State.UNDECIDED;

  /** The codes that wait for a page. */
  private char[] codes = new char[0];

  private enum State {
    UNDECIDED,
    DICTIONARY,
    PLAIN
  }

  /** What is known of a column's values beforehand. */
  public enum Order {
    /** They are longs or times that mostly rise. */
    RISING,
    ANY
  }

  public ColumnChunkWriter(NestedField column, Order order, PageEncoder pages) {
    this.pages = pages;
    this.dictionary = new ColumnDictionary(column);
    this.rising = order == Order.RISING;
  }

  public void add(ColumnSlice slice) throws IOException {
    ColumnValues values = slice.values();
    char[] added = counting ? dictionary.add(slice).orElse(null) : null;
    counting = added != null;
    if (state == State.UNDECIDED) {
      boolean pays = counting && !rising && dictionary.repeats() && values.type() != TypeID.BOOLEAN;
      state = pays ? State.DICTIONARY : State.PLAIN;
    }
    if (state == State.DICTIONARY && added != null) {
      codes = Chars.concat(codes, added);
      if (codes.length >= DICTIONARY_PAGE_ROWS) {
        writeCodes();
      }
      return;
    }
    endDictionary();
    if (rising && values.nullCount(0, values.size()) == 0) {
      pages.writeDeltas(values);
    } else {
      pages.writePlain(slice.expanded());
    }
  }

  public void finish() throws IOException {
    endDictionary();
  }

  /** The column's values so far with their counts, if they are few. */
  public Optional<ColumnDictionary> few() {
    return counting ? Optional.of(dictionary) : Optional.empty();
  }

  /** The column's first different values, which include all that it had while they were few. */
  public ColumnValues entries() {
    return dictionary.entries();
  }

  private void writeCodes() throws IOException {
    if (codes.length > 0) {
      pages.writeCodes(codes, dictionary.entries());
      codes = new char[0];
    }
  }

  private void endDictionary() throws IOException {
    if (state == State.DICTIONARY) {
      writeCodes();
      pages.writeDictionary(dictionary.entries());
    }
    state = State.PLAIN;
  }
}
