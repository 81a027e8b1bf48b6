package org.siglake.datafile.parquet;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.model.Sorted;

/** The little that reading needs of a Parquet file's footer. Immutable. */
public record Footer(List<RowGroup> rowGroups, Map<String, String> properties) {

  /** A run of rows, with a chunk of each column by its field id. */
  public record RowGroup(int number, int firstRow, int rows, Map<Integer, Chunk> chunks) {
    public int endRow() {
      return firstRow + rows;
    }

    /** All its rows, by their positions within it. */
    public RoaringBitmap allRows() {
      return RoaringBitmap.bitmapOfRange(0, rows);
    }

    /** Those of a file's rows that lie in it, by their positions within it. */
    public RoaringBitmap ownOf(RoaringBitmap fileRows) {
      return RoaringBitmap.addOffset(fileRows.selectRange(firstRow, endRow()), -firstRow);
    }
  }

  /** A page index or a bloom filter. It has no checksum if another program wrote the file. */
  public record Span(long offset, int length, @Nullable Integer checksum) {
    public InputStream read(RangeReader file) throws IOException {
      byte[] bytes = file.read(offset, length);
      if (checksum != null && checksum != FooterChecksum.of(bytes, 0, length)) {
        throw new IOException(
            "the checksum of the index at byte %d does not match".formatted(offset));
      }
      return new ByteArrayInputStream(bytes);
    }
  }

  /**
   * One column of one row group.
   *
   * @param start where its dictionary lies, if that is before its first page of values
   * @param headersChecksum see {@link PageChecksums}, which not every file has
   * @param encodings how many of its pages of values have each
   * @param nulls -1 if they were not counted
   * @param bounds of a column of longs that has a value
   */
  public record Chunk(
      boolean binary,
      long start,
      long plainBytes,
      Span offsetIndex,
      Span columnIndex,
      @Nullable Integer headersChecksum,
      Span bloom,
      List<PageEncodingStats> encodings,
      long nulls,
      @Nullable Bounds bounds) {

    /** Enough of a column that no schema names to read its pages, but not their values. */
    public NestedField field(int fieldId) {
      return NestedField.optional(
          fieldId, "any", binary ? Types.BinaryType.get() : Types.LongType.get());
    }
  }

  /** Both are included. */
  public record Bounds(long min, long max) {}

  /** Other readers may well read the file, but ours does not. */
  public static final class ForeignException extends IOException {

    ForeignException() {
      super("another program has written it");
    }
  }

  public static Footer read(RangeReader file) throws IOException {
    FileMetaData footer = Util.readFileMetaData(FooterChecksum.readFooter(file));
    Map<String, String> properties = new HashMap<>();
    if (footer.isSetKey_value_metadata()) {
      footer.getKey_value_metadata().forEach(entry -> properties.put(entry.key, entry.value));
    }
    IntBuffer checksums = FooterChecksum.listed(properties, FooterChecksum.KEY);
    IntBuffer pageChecksums = FooterChecksum.listed(properties, PageChecksums.KEY);
    List<RowGroup> groups = new ArrayList<>();
    int firstRow = 0;
    for (var group : footer.getRow_groups()) {
      Map<Integer, Chunk> chunks = new HashMap<>();
      for (int i = 0; i < group.getColumnsSize(); i++) {
        chunks.put(
            footer.getSchema().get(i + 1).getField_id(),
            chunk(group.getColumns().get(i), checksums, pageChecksums));
      }
      int rows = Math.toIntExact(group.getNum_rows());
      groups.add(new RowGroup(groups.size(), firstRow, rows, Map.copyOf(chunks)));
      firstRow += rows;
    }
    return new Footer(List.copyOf(groups), properties);
  }

  public static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public RowGroup rowGroupOf(int row) {
    return rowGroups.get(
        Sorted.countBelow(i -> rowGroups.get(i).endRow(), rowGroups.size() - 1, row + 1L));
  }

  private static Chunk chunk(ColumnChunk chunk, IntBuffer checksums, IntBuffer pageChecksums)
      throws IOException {
    ColumnMetaData column = chunk.getMeta_data();
    if (column.getCodec() != CompressionCodec.ZSTD || !chunk.isSetOffset_index_offset()) {
      throw new ForeignException();
    }
    Statistics statistics = requireNonNullElse(column.getStatistics(), new Statistics());
    Bounds bounds =
        column.getType() == Type.INT64 && statistics.isSetMin_value()
            ? new Bounds(
                littleEndian(statistics.getMin_value()).getLong(),
                littleEndian(statistics.getMax_value()).getLong())
            : null;
    return new Chunk(
        column.getType() == Type.BYTE_ARRAY,
        start(column),
        column.getTotal_uncompressed_size(),
        new Span(chunk.getOffset_index_offset(), chunk.getOffset_index_length(), next(checksums)),
        new Span(chunk.getColumn_index_offset(), chunk.getColumn_index_length(), next(checksums)),
        next(pageChecksums),
        new Span(
            column.getBloom_filter_offset(), column.getBloom_filter_length(), next(pageChecksums)),
        encodings(column),
        statistics.isSetNull_count() ? statistics.getNull_count() : -1,
        bounds);
  }

  static long start(ColumnMetaData column) {
    return column.isSetDictionary_page_offset()
        ? column.getDictionary_page_offset()
        : column.getData_page_offset();
  }

  private static List<PageEncodingStats> encodings(ColumnMetaData column) {
    return requireNonNullElse(column.getEncoding_stats(), List.<PageEncodingStats>of()).stream()
        .filter(pages -> pages.getPage_type() == PageType.DATA_PAGE)
        .toList();
  }

  private static @Nullable Integer next(IntBuffer checksums) {
    return checksums.hasRemaining() ? checksums.get() : null;
  }
}
