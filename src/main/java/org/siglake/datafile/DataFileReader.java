package org.siglake.datafile;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.parquet.ColumnChunkReader;
import org.siglake.datafile.parquet.Footer;
import org.siglake.datafile.parquet.PageStore;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.frame.FramePayload;

/**
 * Reads chosen rows of a data file, in their order, as small Arrow batches. A column that the file
 * lacks is null. Not thread-safe.
 */
public final class DataFileReader implements BatchReader {
  private final StoredFile file;
  private final RangeReader ranges;
  private final List<NestedField> columns;
  private final Schema schema;
  private final PeekableIntIterator rows;
  private final BufferAllocator allocator;
  private final List<PageStore> pages;
  private final @Nullable ColumnChunkReader[] chunks;
  private Footer.@Nullable RowGroup group;
  private long rowsLeft;

  /** What each column took in the last batch. */
  private final int[] lastBytes;

  DataFileReader(
      StoredFile file,
      List<NestedField> columns,
      RoaringBitmap rows,
      BufferAllocator allocator,
      Supplier<PageStore> stores) {
    this.file = file;
    this.ranges = file.ranges();
    this.columns = columns;
    this.schema = ColumnValues.arrowSchema(columns);
    this.rows = rows.getIntIterator();
    this.rowsLeft = rows.getLongCardinality();
    this.allocator = allocator;
    this.lastBytes = new int[columns.size()];
    this.pages = Stream.generate(stores).limit(columns.size()).toList();
    this.chunks = new ColumnChunkReader[columns.size()];
  }

  @Override
  public @Nullable VectorSchemaRoot next() throws IOException {
    if (!rows.hasNext()) {
      return null;
    }
    int capacity = (int) Math.min(rowsLeft, FramePayload.BATCH_ROWS);
    VectorSchemaRoot batch =
        ArrowBatches.allocate(
            schema, capacity, column -> (double) lastBytes[column] / capacity, allocator);
    boolean filled = false;
    try {
      fill(batch);
      Arrays.setAll(lastBytes, column -> batch.getVector(column).getBufferSize());
      filled = true;
      return batch;
    } catch (OutOfMemoryException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw file.unreadable(e);
    } finally {
      if (!filled) {
        batch.close();
      }
    }
  }

  @Override
  public long bytesRead() {
    return ranges.bytesRead();
  }

  private void fill(VectorSchemaRoot batch) throws IOException {
    FieldVector[] targets = batch.getFieldVectors().toArray(FieldVector[]::new);
    int count = 0;
    long bytes = 0;
    while (rows.hasNext() && !FramePayload.fillsBatch(count, bytes)) {
      int row = rows.next();
      int inGroup = row - enterRowGroupOf(row).firstRow();
      for (int i = 0; i < targets.length; i++) {
        ColumnChunkReader chunk = chunks[i];
        if (chunk != null && chunk.seek(inGroup)) {
          bytes += copy(chunk, targets[i], count);
        }
      }
      count++;
    }
    rowsLeft -= count;
    batch.setRowCount(count);
  }

  private Footer.RowGroup enterRowGroupOf(int row) throws IOException {
    if (group == null || row >= group.endRow()) {
      group = file.footer().rowGroupOf(row);
      for (int i = 0; i < chunks.length; i++) {
        NestedField column = columns.get(i);
        chunks[i] =
            file.hasColumn(column.fieldId())
                ? new ColumnChunkReader(ranges, column, group, pages.get(i))
                : null;
      }
    }
    return group;
  }

  /** Returns the size of the value. */
  private static int copy(ColumnChunkReader value, FieldVector target, int row) {
    if (target instanceof BaseVariableWidthVector texts) {
      int length = value.end() - value.start();
      texts.setSafe(row, value.bytes(), value.start(), length);
      return length;
    }
    ColumnValues.setNumber(target, row, value.number());
    return Long.BYTES;
  }

  @Override
  public void close() throws IOException {
    ranges.close();
  }
}
