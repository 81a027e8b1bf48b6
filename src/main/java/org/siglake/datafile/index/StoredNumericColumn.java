package org.siglake.datafile.index;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.commons.io.function.IOFunction;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Util;
import org.siglake.datafile.NumericColumn;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.accelerator.Cacheable;
import org.siglake.datafile.parquet.ColumnChunkReader;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.RangeReader;

/** The bounds and the pages of one column of a file, read when first needed. Thread-safe. */
record StoredNumericColumn(StoredFile file, NestedField column, FileIndexCache cache)
    implements NumericColumn {

  /** The pages of a row group. Their rows count from the group's first. */
  @SuppressWarnings("ArrayRecordComponent")
  record Pages(int[] firstRows, long[] mins, long[] maxes) implements Cacheable {
    @Override
    public int weight() {
      return 128 + 20 * firstRows.length;
    }

    int endRow(int page, Footer.RowGroup group) {
      return page + 1 < firstRows.length ? firstRows[page + 1] : group.rows();
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Page(long[] values) implements Cacheable {
    @Override
    public int weight() {
      return 128 + Long.BYTES * values.length;
    }
  }

  /** Whether the file has the column, with a value in every row. */
  boolean isComplete() {
    return file.footer().rowGroups().stream()
        .map(group -> group.chunks().get(column.fieldId()))
        .allMatch(chunk -> chunk != null && chunk.nulls() == 0 && chunk.bounds() != null);
  }

  @Override
  public void visit(Visitor visitor) throws IOException {
    List<Footer.RowGroup> groups = file.footer().rowGroups();
    for (int step = 0; step < groups.size(); step++) {
      Footer.RowGroup group = groups.get(visitor.nth(step, groups.size()));
      Footer.Bounds bounds = bounds(group);
      if (visitor.enters(group.firstRow(), group.endRow(), bounds.min(), bounds.max())) {
        visit(group, pages(group), visitor);
      }
    }
  }

  private void visit(Footer.RowGroup group, Pages pages, Visitor visitor) throws IOException {
    int count = pages.firstRows().length;
    for (int step = 0; step < count; step++) {
      int page = visitor.nth(step, count);
      int from = group.firstRow() + pages.firstRows()[page];
      int to = group.firstRow() + pages.endRow(page, group);
      if (visitor.enters(from, to, pages.mins()[page], pages.maxes()[page])) {
        long[] values = page(group, pages, page);
        for (int i = 0; i < values.length; i++) {
          int row = visitor.nth(i, values.length);
          visitor.value(from + row, values[row]);
        }
      }
    }
  }

  Footer.Bounds bounds(Footer.RowGroup group) {
    return requireNonNull(chunk(group).bounds());
  }

  Pages pages(Footer.RowGroup group) throws IOException {
    Footer.Span index = chunk(group).columnIndex();
    IOFunction<RangeReader, Pages> decoder =
        ranges -> {
          ColumnIndex bounds = Util.readColumnIndex(index.read(ranges));
          return new Pages(
              new ColumnChunkReader(ranges, column, group).firstRowsOfPages(),
              longs(bounds.getMin_values()),
              longs(bounds.getMax_values()));
        };
    return cache.part(file, index.offset(), 0, Pages.class, decoder);
  }

  long[] page(Footer.RowGroup group, Pages pages, int number) throws IOException {
    int start = pages.firstRows()[number];
    IOFunction<RangeReader, Page> decoder =
        ranges -> {
          ColumnChunkReader reader = new ColumnChunkReader(ranges, column, group);
          long[] values = new long[pages.endRow(number, group) - start];
          for (int i = 0; i < values.length; i++) {
            values[i] = reader.numberAt(start + i);
          }
          return new Page(values);
        };
    return cache.part(file, chunk(group).start(), number, Page.class, decoder).values();
  }

  private Footer.Chunk chunk(Footer.RowGroup group) {
    return requireNonNull(group.chunks().get(column.fieldId()));
  }

  private static long[] longs(List<ByteBuffer> values) {
    return values.stream()
        .mapToLong(value -> value.order(ByteOrder.LITTLE_ENDIAN).getLong())
        .toArray();
  }
}
