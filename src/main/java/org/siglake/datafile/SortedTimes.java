package org.siglake.datafile;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.Util;
import org.siglake.platform.ByteBuilder;

/**
 * Turns times into positions in a file and back. The file is in time order, so each answer takes
 * one page at most. Thread-safe.
 */
final class SortedTimes implements RowIndex.Times {
  private final StoredFile file;
  private final NestedField column;
  private final FileIndexes cache;

  @SuppressWarnings("ArrayRecordComponent")
  private record Pages(int[] firstRows, long[] firstTimes) implements FileIndexes.Part {
    @Override
    public int weight() {
      return 128 + 12 * firstRows.length;
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Page(long[] times) implements FileIndexes.Part {
    @Override
    public int weight() {
      return 128 + Long.BYTES * times.length;
    }
  }

  SortedTimes(StoredFile file, NestedField column, FileIndexes cache) {
    this.file = file;
    this.column = column;
    this.cache = cache;
  }

  @Override
  public int rowsBefore(long micros) throws IOException {
    for (Footer.RowGroup group : file.footer().rowGroups()) {
      Footer.Bounds bounds = bounds(group);
      if (bounds.min() >= micros) {
        return group.firstRow();
      }
      if (bounds.max() >= micros) {
        Pages pages = pages(group);
        int page = countBelow(pages.firstTimes(), micros) - 1;
        return group.firstRow()
            + pages.firstRows()[page]
            + countBelow(page(group, pages, page), micros);
      }
    }
    return file.rows();
  }

  @Override
  public long timeOf(int row) throws IOException {
    Footer.RowGroup group = file.footer().rowGroupOf(row);
    if (row == group.firstRow() || row == group.endRow() - 1) {
      return row == group.firstRow() ? bounds(group).min() : bounds(group).max();
    }
    Pages pages = pages(group);
    int found = Arrays.binarySearch(pages.firstRows(), row - group.firstRow());
    int page = found >= 0 ? found : -found - 2;
    return page(group, pages, page)[row - group.firstRow() - pages.firstRows()[page]];
  }

  private Footer.Chunk chunk(Footer.RowGroup group) {
    return requireNonNull(group.chunks().get(column.fieldId()));
  }

  private Footer.Bounds bounds(Footer.RowGroup group) {
    return requireNonNull(chunk(group).bounds());
  }

  private Pages pages(Footer.RowGroup group) throws IOException {
    Footer.Span index = chunk(group).columnIndex();
    return cache.part(
        file,
        index.offset(),
        0,
        Pages.class,
        ranges ->
            new Pages(
                reader(group, ranges).firstRowsOfPages(),
                Util.readColumnIndex(index.read(ranges)).getMin_values().stream()
                    .mapToLong(time -> time.order(ByteOrder.LITTLE_ENDIAN).getLong())
                    .toArray()));
  }

  private long[] page(Footer.RowGroup group, Pages pages, int number) throws IOException {
    int[] starts = pages.firstRows();
    int end = number + 1 < starts.length ? starts[number + 1] : group.rows();
    FileIndexes.Decoder<Page> decoder =
        ranges -> {
          ChunkReader reader = reader(group, ranges);
          long[] times = new long[end - starts[number]];
          for (int i = 0; i < times.length; i++) {
            times[i] = requireNonNull(reader.seek(starts[number] + i)).readLong();
          }
          return new Page(times);
        };
    return cache.part(file, chunk(group).start(), number, Page.class, decoder).times();
  }

  private ChunkReader reader(Footer.RowGroup group, FileRanges ranges) throws IOException {
    return new ChunkReader(ranges, StoredFile.descriptor(column), group, new ByteBuilder());
  }

  private static int countBelow(long[] sorted, long limit) {
    return countBelow(row -> sorted[row], sorted.length, limit);
  }

  static int countBelow(IntToLongFunction sorted, int size, long limit) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted.applyAsLong(middle) < limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
