package org.siglake.datafile;

import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/** Writes a run of sorted rows of one day as one Parquet file, with field ids and bounds. */
final class ParquetWriter {
  /**
   * Small enough that a query can spread one file over its threads, and skip most of it by time.
   */
  private static final int ROW_GROUP_ROWS = 65_536;

  private static final int BOUND_BYTES = 64;

  private final FileLayout layout;
  private final MessageType type;
  private final ParquetProperties properties;

  ParquetWriter(FileLayout layout) {
    this.layout = layout;
    this.type = ParquetSchemaUtil.convert(layout.schema(), "table");
    ParquetProperties.Builder builder =
        ParquetProperties.builder()
            .withStatisticsTruncateLength(BOUND_BYTES)
            // Look at the size of a page early, in case its values are huge.
            .withMinRowCountForPageSizeCheck(8)
            .withMaxRowCountForPageSizeCheck(1024);
    layout.sortColumns().forEach(column -> builder.withDictionaryEncoding(column, false));
    this.properties = builder.build();
  }

  DataFile write(SortedRows rows, int from, int to, OutputFile file) throws IOException {
    ParquetMetadata footer;
    ZstdPages compressor = new ZstdPages();
    try (var stream = file.create()) {
      ParquetFileWriter writer =
          new ParquetFileWriter(
              new ParquetOutput(stream),
              type,
              ParquetFileWriter.Mode.CREATE,
              0,
              0,
              null,
              properties);
      writer.start();
      for (int start = from; start < to; start += ROW_GROUP_ROWS) {
        writeRowGroup(rows, start, Math.min(to, start + ROW_GROUP_ROWS), compressor, writer);
      }
      writer.end(Map.of());
      footer = writer.getFooter();
    } finally {
      compressor.release();
    }
    PartitionData day = new PartitionData(layout.partitioning().partitionType());
    day.set(0, rows.epochDay(from));
    return DataFiles.builder(layout.partitioning())
        .withInputFile(file.toInputFile())
        .withFormat(FileFormat.PARQUET)
        .withPartition(day)
        .withSortOrder(layout.order())
        .withMetrics(ParquetUtil.footerMetrics(footer, Stream.empty(), layout.metrics()))
        .withSplitOffsets(ParquetUtil.getSplitOffsets(footer))
        .build();
  }

  private void writeRowGroup(
      SortedRows rows, int from, int to, ZstdPages compressor, ParquetFileWriter writer)
      throws IOException {
    try (ColumnChunkPageWriteStore pages =
            new ColumnChunkPageWriteStore(
                compressor, type, properties.getAllocator(), BOUND_BYTES);
        ColumnWriteStore columns = properties.newColumnWriteStore(type, pages, pages)) {
      ColumnCopier[] copiers =
          type.getColumns().stream()
              .map(column -> new ColumnCopier(rows, column, columns.getColumnWriter(column)))
              .toArray(ColumnCopier[]::new);
      for (int rank = from; rank < to; rank++) {
        for (ColumnCopier copier : copiers) {
          copier.copy(rows.batch(rank), rows.row(rank));
        }
        columns.endRecord();
      }
      writer.startBlock((long) to - from);
      columns.flush();
      pages.flushToFileWriter(writer);
      writer.endBlock();
    }
  }
}
