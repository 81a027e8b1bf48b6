package org.siglake.datafile.parquet;

import com.google.common.math.IntMath;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.column.ColumnDictionary;
import org.siglake.datafile.column.ColumnValues;

/**
 * Encodes values of one column into Parquet pages, a page at a time. Parquet's own encoders take
 * one value at a time, at several times the cost. Not thread-safe.
 */
public final class PageEncoder {
  public static final int BOUND_BYTES = 64;

  /** A page is the least that can be read, so a search that finds one row decodes this many. */
  public static final int PAGE_ROWS = 4096;

  /** Each page has to spell out its streams once, so a smaller one would compress worse. */
  public static final int PAGE_BYTES = 1792 * 1024;

  private static final int OUTSIZED_VALUE_BYTES = 128 * 1024;

  private final ColumnDescriptor column;
  private final PageWriter pages;
  private final ZstdCodec codec;
  private final ByteBuilder page;

  /** The pages must go through the codec. */
  public PageEncoder(ColumnDescriptor column, PageWriter pages, ZstdCodec codec) {
    this.column = column;
    this.pages = pages;
    this.codec = codec;
    this.page = codec.input();
  }

  /** For longs or times that mostly rise, and have no null. */
  void writeDeltas(ColumnValues values) throws IOException {
    int least = 0;
    int greatest = 0;
    for (int row = 1; row < values.size(); row++) {
      least = values.number(row) < values.number(least) ? row : least;
      greatest = values.number(row) > values.number(greatest) ? row : greatest;
    }
    startPage(values.size(), 0, row -> true);
    new DeltaEncoder(values, 0, values.size()).appendTo(page);
    codec.expectNumbers();
    endPage(
        values.size(),
        bounds(values, new int[] {least, greatest}, 2, 0),
        Encoding.DELTA_BINARY_PACKED);
  }

  /** Takes the codes of a {@link ColumnDictionary}, and its entries so far. */
  // The newer name for this encoding belongs with the second version of pages.
  @SuppressWarnings("deprecation")
  void writeCodes(char[] codes, ColumnValues entries) throws IOException {
    int[] numbers = new int[codes.length];
    boolean[] used = new boolean[entries.size() + 1];
    int count = 0;
    for (char code : codes) {
      numbers[count] = code - 1;
      count += code == 0 ? 0 : 1;
      used[code] = true;
    }
    startPage(codes.length, codes.length - count, row -> codes[row] != 0);
    // In a power of two of bits, since zstd finds nothing in numbers that straddle bytes.
    int bits = BytesUtils.getWidthFromMaxInt(Math.max(1, entries.size() - 1));
    bits = IntMath.ceilingPowerOfTwo(bits);
    RleEncoder.append(numbers, 0, count, bits, page.append(bits));
    int listed = 0;
    for (int entry = 0; entry < entries.size(); entry++) {
      if (used[entry + 1]) {
        numbers[listed++] = entry;
      }
    }
    codec.expectNumbers();
    endPage(
        codes.length,
        bounds(entries, numbers, listed, codes.length - count),
        Encoding.PLAIN_DICTIONARY);
  }

  @SuppressWarnings("deprecation")
  void writeDictionary(ColumnValues entries) throws IOException {
    page.clear();
    appendPlain(entries, present(entries, 0, entries.size()));
    pages.writeDictionaryPage(
        new DictionaryPage(content(), entries.size(), Encoding.PLAIN_DICTIONARY));
  }

  /** In pages of about equal size. */
  void writePlain(ColumnValues values) throws IOException {
    int bytes = values.holdsBytes() ? values.end(values.size() - 1) : 0;
    int pageBytes = bytes / (bytes / PAGE_BYTES + 1);
    for (int from = 0, to; from < values.size(); from = to) {
      to = bytes < PAGE_BYTES ? values.size() : endOfPage(values, from, pageBytes);
      int first = from;
      int[] rows = present(values, from, to);
      int nulls = to - from - rows.length;
      startPage(to - from, nulls, row -> !values.isNull(first + row));
      appendPlain(values, rows);
      endPage(to - from, bounds(values, rows, rows.length, nulls), Encoding.PLAIN);
    }
  }

  private static int endOfPage(ColumnValues values, int from, int pageBytes) {
    int to = from + 1;
    while (to < values.size() && values.start(to) - values.start(from) < pageBytes) {
      to++;
    }
    return to;
  }

  private void appendPlain(ColumnValues values, int[] rows) {
    codec.expectNumbers();
    if (values.type() == TypeID.BOOLEAN) {
      int[] truths = Arrays.stream(rows).map(row -> (int) values.number(row)).toArray();
      RleEncoder.pack(truths, 0, truths.length, 1, page);
      return;
    }
    for (int row : rows) {
      if (values.holdsBytes()) {
        page.appendInt(values.end(row) - values.start(row));
        page.append(values.bytes(), values.start(row), values.end(row));
      } else {
        page.appendLong(values.number(row));
      }
    }
    if (values.holdsBytes()) {
      codec.expectText(column);
    }
  }

  private static int[] present(ColumnValues values, int from, int to) {
    int[] rows = new int[to - from - values.nullCount(from, to)];
    for (int row = from, count = 0; count < rows.length; row++) {
      rows[count] = row;
      count += values.isNull(row) ? 0 : 1;
    }
    return rows;
  }

  /** Writes which rows have a value. */
  private void startPage(int rows, int nulls, IntPredicate present) {
    page.clear();
    if (column.getMaxDefinitionLevel() > 0) {
      page.appendInt(0);
      if (nulls == 0) {
        RleEncoder.appendRepeat(1, rows, 1, page);
      } else {
        int[] levels = new int[rows];
        Arrays.setAll(levels, row -> present.test(row) ? 1 : 0);
        RleEncoder.append(levels, 0, rows, 1, page);
      }
      int end = page.length();
      page.clear().appendInt(end - Integer.BYTES).setLength(end);
    }
  }

  /** The first so many rows include the page's least and greatest. */
  private Statistics<?> bounds(ColumnValues values, int[] rows, int listed, int nulls) {
    // Bounds would hold copies of such values. One page without them leaves its chunk without.
    Statistics<?> bounds =
        values.longestValue() > OUTSIZED_VALUE_BYTES
            ? Statistics.noopStats(column.getPrimitiveType())
            : PageBounds.of(values, rows, listed, column.getPrimitiveType());
    bounds.incrementNumNulls(nulls);
    return bounds;
  }

  private void endPage(int rows, Statistics<?> bounds, Encoding encoding) throws IOException {
    pages.writePage(
        content(),
        rows,
        rows,
        bounds,
        SizeStatistics.noopBuilder(column.getPrimitiveType(), 0, column.getMaxDefinitionLevel())
            .build(),
        GeospatialStatistics.noopBuilder().build(),
        Encoding.RLE,
        Encoding.RLE,
        encoding);
  }

  private BytesInput content() {
    return BytesInput.from(page.array(), 0, page.length());
  }
}
