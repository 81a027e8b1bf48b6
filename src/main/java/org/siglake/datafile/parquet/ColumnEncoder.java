package org.siglake.datafile.parquet;

import java.io.IOException;
import java.util.Arrays;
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

/**
 * Encodes the values of one column of a row group into Parquet pages, a page at a time. Parquet's
 * own encoders take one value at a time, at several times the cost. Not thread-safe.
 */
public final class ColumnEncoder {
  public static final int BOUND_BYTES = 64;

  /** A page is the least that can be read, so a search that finds one row decodes this many. */
  private static final int PAGE_ROWS = 4096;

  /** These take a few bits each, and every page costs a scan some time of its own. */
  private static final int DICTIONARY_PAGE_ROWS = 4 * PAGE_ROWS;

  public static final int PAGE_BYTES = 1024 * 1024;
  private static final int OUTSIZED_VALUE_BYTES = 128 * 1024;

  private final ColumnValues values;
  private final ColumnDescriptor column;
  private final PageWriter pages;
  private final int[] scratch;
  private final ByteBuilder page;

  /** Each page is put together in the builder. */
  public ColumnEncoder(
      ColumnValues values, ColumnDescriptor column, PageWriter pages, ByteBuilder page) {
    this.values = values;
    this.column = column;
    this.pages = pages;
    this.page = page;
    this.scratch = new int[Math.min(values.size() + 1, DICTIONARY_PAGE_ROWS)];
  }

  /** For a column of longs or times that mostly rises, and has no null. */
  public void writeDeltas() throws IOException {
    for (int from = 0, to; from < values.size(); from = to) {
      to = Math.min(values.size(), from + PAGE_ROWS);
      startPage(from, to);
      new DeltaEncoder(values, from, to).appendTo(page);
      int least = from;
      int greatest = from;
      for (int row = from + 1; row < to; row++) {
        least = values.number(row) < values.number(least) ? row : least;
        greatest = values.number(row) > values.number(greatest) ? row : greatest;
      }
      scratch[0] = least;
      scratch[1] = greatest;
      endPage(from, to, 2, Encoding.DELTA_BINARY_PACKED, content());
    }
  }

  // The newer name for this encoding belongs with the second version of pages.
  @SuppressWarnings("deprecation")
  public void writeDictionary(ColumnDictionary distinct) throws IOException {
    DictionaryBuilder entries = distinct.values();
    page.clear();
    for (int entry = 0; entry < entries.size(); entry++) {
      if (values.holdsBytes()) {
        page.appendInt(entries.end(entry) - entries.start(entry));
      }
      page.append(entries.bytes(), entries.start(entry), entries.end(entry));
    }
    pages.writeDictionaryPage(
        new DictionaryPage(content(), entries.size(), Encoding.PLAIN_DICTIONARY));
    int bits = BytesUtils.getWidthFromMaxInt(entries.size() - 1);
    int[] lastPageEnds = new int[entries.size()];
    int written = 0;
    for (int from = 0, to; from < values.size(); from = to) {
      to = Math.min(values.size(), from + DICTIONARY_PAGE_ROWS);
      startPage(from, to);
      int count = listPresent(from, to);
      RleEncoder.append(distinct.numbers(), written, written + count, bits, page.append(bits));
      int listed = 0;
      for (int i = 0; i < count; i++) {
        int entry = distinct.numbers()[written++];
        scratch[listed] = scratch[i];
        listed += lastPageEnds[entry] == to ? 0 : 1;
        lastPageEnds[entry] = to;
      }
      endPage(from, to, listed, Encoding.PLAIN_DICTIONARY, content());
    }
  }

  public void writePlain() throws IOException {
    for (int from = 0, to; from < values.size(); from = to) {
      to = endOfPlainPage(from);
      startPage(from, to);
      int count = listPresent(from, to);
      endPage(
          from,
          to,
          count,
          Encoding.PLAIN,
          values.holdsBytes() ? plainBytes(count) : plainNumbers(count));
    }
  }

  private BytesInput plainBytes(int count) {
    for (int i = 0; i < count; i++) {
      int start = values.start(scratch[i]);
      int length = values.end(scratch[i]) - start;
      page.appendInt(length);
      if (length > PAGE_BYTES) {
        // It has the page to itself, and is not copied.
        return BytesInput.concat(content(), BytesInput.from(values.bytes(), start, length));
      }
      page.append(values.bytes(), start, start + length);
    }
    return content();
  }

  private BytesInput plainNumbers(int count) {
    if (values.type() == TypeID.BOOLEAN) {
      int[] truths = new int[count];
      Arrays.setAll(truths, i -> (int) values.number(scratch[i]));
      RleEncoder.pack(truths, 0, count, 1, page);
    } else {
      for (int i = 0; i < count; i++) {
        page.appendLong(values.number(scratch[i]));
      }
    }
    return content();
  }

  /** Lists the rows that have a value in the scratch array, and returns how many they are. */
  private int listPresent(int from, int to) {
    int count = 0;
    for (int row = from; row < to; row++) {
      scratch[count] = row;
      count += values.isNull(row) ? 0 : 1;
    }
    return count;
  }

  private int endOfPlainPage(int from) {
    int to = Math.min(values.size(), from + PAGE_ROWS);
    while (values.holdsBytes()
        && to > from + 1
        && values.end(to - 1) - values.start(from) > PAGE_BYTES) {
      to--;
    }
    return to;
  }

  /** Writes which rows have a value. */
  private void startPage(int from, int to) {
    page.clear();
    if (column.getMaxDefinitionLevel() > 0) {
      for (int row = from; row < to; row++) {
        scratch[row - from] = values.isNull(row) ? 0 : 1;
      }
      RleEncoder.append(scratch, 0, to - from, 1, page.appendInt(0));
      int end = page.length();
      page.clear().appendInt(end - Integer.BYTES).setLength(end);
    }
  }

  /** The scratch array starts with so many rows, among which are the page's least and greatest. */
  private void endPage(int from, int to, int listed, Encoding encoding, BytesInput content)
      throws IOException {
    // Bounds would hold copies of such values.
    Statistics<?> bounds =
        values.longestValue() > OUTSIZED_VALUE_BYTES
            ? Statistics.noopStats(column.getPrimitiveType())
            : PageBounds.of(values, scratch, listed, column.getPrimitiveType());
    bounds.incrementNumNulls(values.nullCount(from, to));
    pages.writePage(
        content,
        to - from,
        to - from,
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
