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
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.siglake.platform.ByteBuilder;

/** Writes a run of sorted rows of one day as one Parquet file, with field ids and bounds. */
final class ParquetWriter {
  /**
   * Small enough that a query can spread one file over its threads, and skip most of it by time.
   */
  private static final int ROW_GROUP_ROWS = 65_536;

  private static final int BOUND_BYTES = 64;
  private static final int OUTSIZED_VALUE_BYTES = 128 * 1024;

  private final FileLayout layout;
  private final SortedRows rows;
  private final MessageType type;
  private final ParquetProperties properties;

  ParquetWriter(FileLayout layout, SortedRows rows) {
    this.layout = layout;
    this.rows = rows;
    this.type = ParquetSchemaUtil.convert(layout.schema(), "table");
    ParquetProperties.Builder builder =
        ParquetProperties.builder().withStatisticsTruncateLength(BOUND_BYTES);
    layout.sortColumns().forEach(column -> builder.withDictionaryEncoding(column, false));
    for (NestedField column : layout.schema().columns()) {
      if (rows.longestValue(column.name()) > OUTSIZED_VALUE_BYTES) {
        // A dictionary, bounds and a page of many rows would each hold copies of such values.
        builder
            .withDictionaryEncoding(column.name(), false)
            .withStatisticsEnabled(column.name(), false)
            .withMinRowCountForPageSizeCheck(1)
            .withMaxRowCountForPageSizeCheck(1);
      }
    }
    this.properties = builder.build();
  }

  DataFile write(int from, int to, OutputFile file) throws IOException {
    ParquetMetadata footer;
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
        writeRowGroup(start, Math.min(to, start + ROW_GROUP_ROWS), writer);
      }
      writer.end(Map.of());
      footer = writer.getFooter();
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

  private void writeRowGroup(int from, int to, ParquetFileWriter writer) throws IOException {
    try (ColumnChunkPageWriteStore pages =
            new ColumnChunkPageWriteStore(
                new ZstdPages(), type, properties.getAllocator(), BOUND_BYTES);
        ColumnWriteStore columns = properties.newColumnWriteStore(type, pages, pages)) {
      ByteBuilder value = new ByteBuilder();
      ColumnCopier[] copiers =
          type.getColumns().stream()
              .map(column -> new ColumnCopier(rows, column, columns.getColumnWriter(column), value))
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
