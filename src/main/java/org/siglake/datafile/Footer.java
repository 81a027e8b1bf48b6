package org.siglake.datafile;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The little that reading needs of a Parquet file's footer. Immutable. */
record Footer(List<RowGroup> rowGroups, Map<String, String> properties) {
  private static final int TAIL_BYTES = 8;

  /** A run of rows, with a chunk of each column by its field id. */
  record RowGroup(int number, int firstRow, int rows, Map<Integer, Chunk> chunks) {
    int endRow() {
      return firstRow + rows;
    }
  }

  /** Some bytes of the file. */
  record Span(long offset, int length) {
    InputStream read(FileRanges file) throws IOException {
      return new ByteArrayInputStream(file.read(offset, length));
    }
  }

  /**
   * One column of one row group.
   *
   * @param start where its dictionary lies, if that is before its first page of values
   * @param nulls -1 if they were not counted
   * @param bounds of a column of longs that has a value
   */
  record Chunk(
      long start,
      long plainBytes,
      Span offsetIndex,
      Span columnIndex,
      long nulls,
      @Nullable Bounds bounds) {}

  /** Both are included. */
  record Bounds(long min, long max) {}

  static Footer read(FileRanges file) throws IOException {
    ByteBuffer tail = littleEndian(file.read(file.length() - TAIL_BYTES, TAIL_BYTES));
    int length = tail.getInt();
    FileMetaData footer =
        Util.readFileMetaData(new Span(file.length() - TAIL_BYTES - length, length).read(file));
    List<RowGroup> groups = new ArrayList<>();
    int firstRow = 0;
    for (var group : footer.getRow_groups()) {
      Map<Integer, Chunk> chunks = new HashMap<>();
      for (int i = 0; i < group.getColumnsSize(); i++) {
        chunks.put(footer.getSchema().get(i + 1).getField_id(), chunk(group.getColumns().get(i)));
      }
      int rows = Math.toIntExact(group.getNum_rows());
      groups.add(new RowGroup(groups.size(), firstRow, rows, Map.copyOf(chunks)));
      firstRow += rows;
    }
    Map<String, String> properties = new HashMap<>();
    if (footer.isSetKey_value_metadata()) {
      footer.getKey_value_metadata().forEach(entry -> properties.put(entry.key, entry.value));
    }
    return new Footer(List.copyOf(groups), properties);
  }

  static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  RowGroup rowGroupOf(int row) {
    int low = 0;
    int high = rowGroups.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rowGroups.get(middle).endRow() <= row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return rowGroups.get(low);
  }

  private static Chunk chunk(ColumnChunk chunk) throws IOException {
    ColumnMetaData column = chunk.getMeta_data();
    if (column.getCodec() != CompressionCodec.ZSTD || !chunk.isSetOffset_index_offset()) {
      throw new IOException("Another program has written it");
    }
    Statistics statistics = requireNonNullElse(column.getStatistics(), new Statistics());
    Bounds bounds =
        column.getType() == Type.INT64 && statistics.isSetMin_value()
            ? new Bounds(
                littleEndian(statistics.getMin_value()).getLong(),
                littleEndian(statistics.getMax_value()).getLong())
            : null;
    return new Chunk(
        column.isSetDictionary_page_offset()
            ? column.getDictionary_page_offset()
            : column.getData_page_offset(),
        column.getTotal_uncompressed_size(),
        new Span(chunk.getOffset_index_offset(), chunk.getOffset_index_length()),
        new Span(chunk.getColumn_index_offset(), chunk.getColumn_index_length()),
        statistics.isSetNull_count() ? statistics.getNull_count() : -1,
        bounds);
  }
}
