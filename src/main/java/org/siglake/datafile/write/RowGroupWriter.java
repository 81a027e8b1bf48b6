package org.siglake.datafile.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.accelerator.AcceleratorWriter;
import org.siglake.datafile.accelerator.ColumnIndexer;
import org.siglake.datafile.accelerator.Streams;
import org.siglake.datafile.column.ColumnSlice;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.column.DictionaryBuilder;
import org.siglake.datafile.parquet.ColumnChunkWriter;
import org.siglake.datafile.parquet.PageEncoder;
import org.siglake.datafile.parquet.ParquetBlooms;
import org.siglake.datafile.parquet.ZstdCodec;
import org.siglake.mapping.DocMapping;

/**
 * Encodes and indexes one row group, a slice of its rows at a time. It holds their compressed
 * pages, and not the rows. Not thread-safe.
 */
final class RowGroupWriter implements AutoCloseable {
  private final WriteOptions options;
  private final ColumnChunkPageWriteStore pages;
  private final Map<Integer, Column> columns = new LinkedHashMap<>();
  private final @Nullable Streams streams;
  private final AttributeCopies ofStreams;
  private final AttributeCopies ofRows;
  private int rows;
  private long plainBytes;

  private record Column(
      NestedField field,
      ColumnDescriptor descriptor,
      ColumnChunkWriter chunk,
      ColumnIndexer indexer,
      @Nullable ParquetBlooms bloom) {
    void add(ColumnSlice slice) throws IOException {
      chunk.add(slice);
      if (bloom != null) {
        bloom.add(slice);
      }
    }

    boolean isAttributes() {
      return field.name().equals(DocMapping.ATTRIBUTES);
    }
  }

  RowGroupWriter(FilePlan plan, MessageType type, ZstdCodec codec, AcceleratorWriter accelerators) {
    this.options = plan.options();
    this.pages =
        new ColumnChunkPageWriteStore(
            codec, type, HeapByteBufferAllocator.getInstance(), PageEncoder.BOUND_BYTES);
    FileLayout layout = plan.layout();
    for (ColumnDescriptor descriptor : type.getColumns()) {
      NestedField field = plan.columns().get(columns.size());
      boolean rising = HiddenColumn.SEQ.is(field) || layout.sortColumns().contains(field.name());
      boolean blooms =
          options.parquetBlooms()
              && field.type().typeId() == TypeID.STRING
              && layout.mapping().isCounted(field.name());
      ColumnChunkWriter chunk =
          new ColumnChunkWriter(
              field,
              rising ? ColumnChunkWriter.Order.RISING : ColumnChunkWriter.Order.ANY,
              new PageEncoder(descriptor, pages.getPageWriter(descriptor), codec));
      columns.put(
          field.fieldId(),
          new Column(
              field,
              descriptor,
              chunk,
              accelerators.newIndexer(field),
              blooms ? new ParquetBlooms() : null));
    }
    NestedField attributes = layout.schema().findField(DocMapping.ATTRIBUTES);
    this.streams = attributes == null ? null : new Streams(attributes, plan.streamFamilies());
    Predicate<AttributeColumn> shared = copy -> streams != null && streams.has(copy.attribute());
    this.ofStreams = new AttributeCopies(plan.copies().stream().filter(shared).toList());
    this.ofRows = new AttributeCopies(plan.copies().stream().filter(shared.negate()).toList());
  }

  /** Takes the columns that rows bring with them, and the size of their values. */
  void add(List<ColumnValues> slice, long bytes) throws IOException {
    for (ColumnValues values : slice) {
      Column column = column(values);
      column.add(ColumnSlice.of(values));
      if (column.isAttributes()) {
        addAttributes(column.indexer(), values);
      } else {
        column.indexer().add(values, column.chunk());
      }
    }
    rows += slice.get(0).size();
    plainBytes += bytes;
  }

  private void addAttributes(ColumnIndexer indexer, ColumnValues attributes) throws IOException {
    Streams.Split split = requireNonNull(streams).split(attributes);
    indexer.addAttributes(split, streams);
    DictionaryBuilder shared = streams.attributes();
    for (int stream = split.firstNew(); stream < shared.size(); stream++) {
      ofStreams.add(shared.bytes(), shared.start(stream), shared.end(stream));
    }
    for (ColumnValues values : ofStreams.values()) {
      column(values).add(new ColumnSlice(values, split.streams()));
    }
    ofRows.fill(split.own());
    for (ColumnValues values : ofRows.values()) {
      column(values).add(ColumnSlice.of(values));
    }
  }

  int rows() {
    return rows;
  }

  boolean isFull() {
    long held = streams == null ? 0 : streams.attributes().totalBytes();
    for (Column column : columns.values()) {
      held += pages.getPageWriter(column.descriptor()).getMemSize() + column.indexer().heldBytes();
    }
    return options.fillsRowGroup(rows, plainBytes, held);
  }

  /** Returns the pages, which are then complete. */
  ColumnChunkPageWriteStore finish() throws IOException {
    for (Column column : columns.values()) {
      column.chunk().finish();
      if (column.bloom() != null) {
        pages.getBloomFilterWriter(column.descriptor()).writeBloomFilter(column.bloom().build());
      }
      if (column.isAttributes()) {
        column.indexer().endAttributes(requireNonNull(streams));
      }
    }
    return pages;
  }

  void writeAccelerators(int number, AcceleratorWriter accelerators) throws IOException {
    for (Column column : columns.values()) {
      accelerators.write(number, column.indexer(), column.chunk());
    }
  }

  /** See {@link AttributeCopies#inexactColumns}. */
  List<AttributeColumn> inexactColumns() {
    return Stream.concat(ofStreams.inexactColumns().stream(), ofRows.inexactColumns().stream())
        .toList();
  }

  private Column column(ColumnValues values) {
    return requireNonNull(columns.get(values.column().fieldId()));
  }

  @Override
  public void close() {
    pages.close();
  }
}
