package org.siglake.sql.optimizer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;
import org.siglake.datafile.accelerator.TokenFilter;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.RowMatches;
import org.siglake.json.AttributeReader;

/**
 * Reads the texts of the rows that accelerators leave in doubt, if those are few. A token filter
 * names thousands of rows for each that has a token. This spares the query their other columns, and
 * often the engine. One instance serves one test of one query, and is not thread-safe.
 */
final class TextReading {
  static final Check ANY = (text, start, end) -> true;

  /** Planning has one thread, and the engine is the better reader of many rows. */
  private static final int MAX_READ_IN_FILE = 16_384;

  private static final int MAX_READ = 16 * MAX_READ_IN_FILE;
  private static final int MAX_SETTLED = 2048;
  private static final int MAX_SETTLED_BYTES = 64 * 1024;

  private final NestedField column;
  private long read;
  private int settled;

  /** A test of the text between two offsets. */
  interface Check {
    boolean passes(byte[] text, int start, int end);
  }

  TextReading(NestedField column) {
    this.column = column;
  }

  /**
   * A condition, with less doubt.
   *
   * @param sieve is quick, and passes every text that meets it
   * @param exact passes just those, if there is such a check
   */
  Condition afterNarrowing(Condition indexed, Check sieve, @Nullable Check exact) {
    RowIndex.TextTest test =
        (text, start, end) -> {
          if (!sieve.passes(text, start, end)) {
            return RowIndex.Verdict.FALSE;
          }
          if (exact == null || end - start > MAX_SETTLED_BYTES || settled++ >= MAX_SETTLED) {
            return RowIndex.Verdict.OPEN;
          }
          return exact.passes(text, start, end) ? RowIndex.Verdict.TRUE : RowIndex.Verdict.FALSE;
        };
    return (file, rows) -> {
      RowMatches matches = indexed.test(file, rows);
      RowIndex index = file.index().orElse(null);
      return index == null
          ? matches
          : matches.refinedBy(
              doubtful ->
                  isWorthReading(index, doubtful)
                      ? index.test(column, test, doubtful)
                      : RowMatches.atMost(doubtful));
    };
  }

  /** Rows that lie apart cost a page each, so all the rows of their blocks count. */
  private boolean isWorthReading(RowIndex index, RoaringBitmap rows) {
    if (index.storedFile().isEmpty()) {
      return true;
    }
    int cost = 0;
    for (long row = rows.nextValue(0);
        row >= 0 && cost <= MAX_READ_IN_FILE;
        cost += TokenFilter.BLOCK_ROWS) {
      row = rows.nextValue((int) row + TokenFilter.BLOCK_ROWS);
    }
    if (cost > MAX_READ_IN_FILE || read > MAX_READ) {
      return false;
    }
    read += cost;
    return true;
  }

  /**
   * Of JSON: whether it may have one of some texts as a value, which it may also spell by escapes.
   */
  static Check maySpell(Set<String> values) {
    if (values.contains("")) {
      return ANY;
    }
    byte[][] wanted = values.stream().map(value -> value.getBytes(UTF_8)).toArray(byte[][]::new);
    return (json, start, end) -> {
      for (byte[] value : wanted) {
        if (Bytes.indexOf(json, start, end, value) < end) {
          return true;
        }
      }
      return Bytes.indexOf(json, start, end, '\\') < end;
    };
  }

  static Check hasAttribute(String name, Set<String> values) {
    AttributeReader reader = new AttributeReader();
    ByteBuilder text = new ByteBuilder();
    byte[] key = name.getBytes(UTF_8);
    return (json, start, end) -> {
      reader.parse(json, start);
      return reader.read(key, text) && values.contains(text.toString());
    };
  }
}
