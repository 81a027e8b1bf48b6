package org.siglake.datafile.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.accelerator.AcceleratorWriter;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.parquet.PageEncoder;
import org.siglake.datafile.parquet.ParquetOutput;
import org.siglake.datafile.parquet.ZstdCodec;

/** Writes sorted rows of one day as one Parquet file with its accelerators. Not thread-safe. */
final class ParquetWriter implements Closeable {

  private final FilePlan plan;
  private final FileLayout layout;
  private final ZstdCodec codec;
  private final OutputFile file;
  private final int epochDay;
  private final PositionOutputStream stream;
  private final ParquetOutput output;
  private final AcceleratorWriter accelerators;
  private final MessageType type;
  private final ParquetFileWriter parquet;
  private final List<AttributeColumn> exactCopies;

  /** The rows that wait to be encoded, in the columns that they bring with them. */
  private final List<ColumnValues> slice;

  private long sliceBytes;
  private @Nullable RowGroupWriter group;
  private int rowGroups;

  ParquetWriter(FilePlan plan, ZstdCodec codec, OutputFile file, int epochDay) throws IOException {
    this.plan = plan;
    this.layout = plan.layout();
    this.codec = codec;
    this.file = file;
    this.epochDay = epochDay;
    this.exactCopies = new ArrayList<>(plan.copies());
    this.slice =
        plan.columns().stream()
            .filter(
                column -> exactCopies.stream().noneMatch(it -> it.fieldId() == column.fieldId()))
            .map(ColumnValues::new)
            .toList();
    this.type = ParquetSchemaUtil.convert(new Schema(plan.columns()), "table");
    this.stream = file.create();
    this.output = new ParquetOutput(stream);
    this.accelerators = new AcceleratorWriter(layout.mapping(), plan.options(), stream);
    ParquetProperties properties =
        ParquetProperties.builder().withStatisticsTruncateLength(PageEncoder.BOUND_BYTES).build();
    this.parquet =
        new ParquetFileWriter(output, type, ParquetFileWriter.Mode.CREATE, 0, 0, null, properties);
    parquet.start();
  }

  static int epochDay(long micros) {
    return (int) Math.floorDiv(micros, TimeUnit.DAYS.toMicros(1));
  }

  /** Takes the next rows, whose batches it is done with when it returns. */
  void add(RowSelection rows) throws IOException {
    int from = 0;
    int waiting = slice.get(0).size();
    for (int row = 0; row < rows.size(); row++) {
      sliceBytes += rows.bytes(row);
      if (plan.options().fillsSlice(++waiting, sliceBytes)) {
        gather(rows.range(from, row + 1));
        encodeSlice();
        from = row + 1;
        waiting = 0;
      }
    }
    gather(rows.range(from, rows.size()));
  }

  /** What the file takes so far, without the row group at hand. */
  long bytes() throws IOException {
    return stream.getPos();
  }

  private void gather(RowSelection rows) {
    slice.forEach(rows::appendTo);
  }

  private void encodeSlice() throws IOException {
    if (group == null) {
      group = new RowGroupWriter(plan, type, codec, accelerators);
    }
    group.add(slice, sliceBytes);
    slice.forEach(ColumnValues::clear);
    sliceBytes = 0;
    if (group.isFull()) {
      endRowGroup();
    }
  }

  private void endRowGroup() throws IOException {
    try (RowGroupWriter full = requireNonNull(group)) {
      group = null;
      parquet.startBlock(full.rows());
      output.writePages(parquet, full.finish());
      parquet.endBlock();
      full.writeAccelerators(rowGroups++, accelerators);
      exactCopies.removeAll(full.inexactColumns());
    }
  }

  /** Returns once the file is durable. */
  DataFile finish() throws IOException {
    if (slice.get(0).size() > 0) {
      encodeSlice();
    }
    if (group != null) {
      endRowGroup();
    }
    output.end(parquet, accelerators.finish(exactCopies));
    stream.close();
    ParquetMetadata footer = parquet.getFooter();
    PartitionData day = new PartitionData(layout.partitioning().partitionType());
    day.set(0, epochDay);
    return DataFiles.builder(layout.partitioning())
        .withInputFile(file.toInputFile())
        .withFormat(FileFormat.PARQUET)
        .withPartition(day)
        .withSortOrder(layout.order())
        .withMetrics(metrics(footer))
        .withSplitOffsets(ParquetUtil.getSplitOffsets(footer))
        .build();
  }

  /** Of the table's own columns alone. */
  private Metrics metrics(ParquetMetadata footer) {
    Metrics all = ParquetUtil.footerMetrics(footer, Stream.empty(), layout.metrics());
    return new Metrics(
        all.recordCount(),
        ofTable(all.columnSizes()),
        ofTable(all.valueCounts()),
        ofTable(all.nullValueCounts()),
        ofTable(all.nanValueCounts()),
        ofTable(all.lowerBounds()),
        ofTable(all.upperBounds()));
  }

  private <T> Map<Integer, T> ofTable(Map<Integer, T> byFieldId) {
    return Map.copyOf(Maps.filterKeys(byFieldId, id -> layout.schema().findField(id) != null));
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
