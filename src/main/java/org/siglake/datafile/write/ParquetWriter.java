package org.siglake.datafile.write;

import com.google.common.collect.Maps;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.accelerator.AcceleratorWriter;
import org.siglake.datafile.accelerator.GroupCounts;
import org.siglake.datafile.parquet.ColumnDictionary;
import org.siglake.datafile.parquet.ColumnEncoder;
import org.siglake.datafile.parquet.ColumnValues;
import org.siglake.datafile.parquet.ParquetBlooms;
import org.siglake.datafile.parquet.ParquetOutput;
import org.siglake.datafile.parquet.ZstdCodec;
import org.siglake.mapping.DocMapping;

/**
 * Writes sorted rows of one day as one Parquet file with its accelerators, a row group at a time.
 * Not thread-safe.
 */
final class ParquetWriter implements Closeable {

  private final FileLayout layout;
  private final WriteOptions options;
  private final OutputFile file;
  private final int epochDay;
  private final PositionOutputStream stream;
  private final ParquetOutput output;
  private final AttributeCopies copies;
  private final AcceleratorWriter accelerators;
  private final ColumnValues given;
  private final ByteBuilder page = new ByteBuilder();
  private final List<NestedField> columns;
  private final MessageType type;
  private final ParquetFileWriter parquet;

  /** Writes the first row group, whose attributes decide which columns the file has. */
  ParquetWriter(
      FileLayout layout, WriteOptions options, OutputFile file, int epochDay, RowSelection first)
      throws IOException {
    this.layout = layout;
    this.options = options;
    this.file = file;
    this.epochDay = epochDay;
    this.copies = new AttributeCopies(layout);
    this.columns =
        new ArrayList<>(HiddenColumn.after(layout.schema().columns(), first.batches().get(0)));
    this.given = new ColumnValues(columns.get(0));
    NestedField attributes = layout.schema().findField(DocMapping.ATTRIBUTES);
    if (attributes != null
        && options.search() != WriteOptions.Search.NOTHING
        && first.size() >= options.minRowsForPrivateColumns()) {
      columns.addAll(copies.choosePrivateColumns(first.gather(attributes, given)));
    }
    this.type = ParquetSchemaUtil.convert(new Schema(columns), "table");
    this.stream = file.create();
    this.output = new ParquetOutput(stream);
    this.accelerators = new AcceleratorWriter(layout.mapping(), options, stream);
    ParquetProperties properties =
        ParquetProperties.builder().withStatisticsTruncateLength(ColumnEncoder.BOUND_BYTES).build();
    this.parquet =
        new ParquetFileWriter(output, type, ParquetFileWriter.Mode.CREATE, 0, 0, null, properties);
    parquet.start();
  }

  static int epochDay(long micros) {
    return (int) Math.floorDiv(micros, TimeUnit.DAYS.toMicros(1));
  }

  void write(RowSelection group) throws IOException {
    ZstdCodec zstd = new ZstdCodec(options.zstdLevel());
    try (ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            zstd, type, HeapByteBufferAllocator.getInstance(), ColumnEncoder.BOUND_BYTES)) {
      // In the schema's order, where each copy of an attribute comes after the attributes.
      for (int i = 0; i < columns.size(); i++) {
        NestedField column = columns.get(i);
        ColumnValues values = copies.values(column).orElseGet(() -> group.gather(column, given));
        if (column.name().equals(DocMapping.ATTRIBUTES)) {
          copies.fill(values);
        }
        zstd.expect(values);
        write(values, type.getColumns().get(i), pages);
      }
      parquet.startBlock(group.size());
      output.writePages(parquet, pages);
      parquet.endBlock();
      accelerators.endRowGroup();
    }
  }

  private void write(ColumnValues values, ColumnDescriptor column, ColumnChunkPageWriteStore pages)
      throws IOException {
    ColumnEncoder encoder = new ColumnEncoder(values, column, pages.getPageWriter(column), page);
    if (HiddenColumn.SEQ.is(values.column())) {
      encoder.writeDeltas();
      return;
    }
    boolean sorted =
        layout.sortColumns().contains(values.column().name())
            && values.nullCount(0, values.size()) == 0;
    Optional<ColumnDictionary> distinct = ColumnDictionary.of(values);
    if (sorted) {
      encoder.writeDeltas();
    } else if (distinct.isPresent() && distinct.get().repeat() && values.type() != TypeID.BOOLEAN) {
      encoder.writeDictionary(distinct.get());
    } else {
      encoder.writePlain();
    }
    if (options.parquetBlooms()
        && values.type() == TypeID.STRING
        && layout.mapping().isCounted(values.column().name())) {
      int most = distinct.map(few -> few.values().size()).orElse(values.size());
      pages.getBloomFilterWriter(column).writeBloomFilter(ParquetBlooms.of(values, most));
    }
    accelerators.add(values, distinct.flatMap(few -> GroupCounts.of(values, few)).orElse(null));
  }

  /** Returns once the file is durable. */
  DataFile finish() throws IOException {
    output.end(parquet, accelerators.finish(copies.exactColumns()));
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
