package org.siglake.retention.erasure;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.BatchReader;
import org.siglake.datafile.StoredFile;
import org.siglake.freshness.StoredTable;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.DocumentEncoder;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.model.Instants;

/**
 * Finds in {@code rejected_documents} those that arrived for one index before a time.
 *
 * @param test which of them are meant, if not all
 */
record RejectSearch(IndexId index, Instant before, @Nullable DocumentTest test)
    implements RowSearch {
  private static final String INDEX = "index_id";
  private static final String DOCUMENT = "document";

  /** Gives the numbers, from 0, of the documents that pass. */
  interface DocumentTest {
    List<Long> among(FramePayload documents, BufferAllocator allocator);
  }

  @Override
  public List<DataFile> candidates(StoredTable table) {
    InclusiveMetricsEvaluator bounds =
        new InclusiveMetricsEvaluator(table.schema(), Expressions.equal(INDEX, index.value()));
    return table.files().stream()
        .filter(file -> isEarly(table.times(file).minMicros()) && bounds.eval(file))
        .toList();
  }

  @Override
  public RoaringBitmap positions(StoredTable table, DataFile file) throws IOException {
    StoredFile stored = table.storage().open(file);
    try (BufferAllocator allocator = new RootAllocator()) {
      RoaringBitmap own = ofIndex(table, stored, allocator);
      return test == null || own.isEmpty() ? own : passing(table, stored, own, allocator);
    }
  }

  private RoaringBitmap ofIndex(StoredTable table, StoredFile file, BufferAllocator allocator)
      throws IOException {
    RoaringBitmap own = new RoaringBitmap();
    read(
        table,
        file,
        INDEX,
        file.allRows(),
        allocator,
        (position, arrivalMicros, text) -> {
          if (isEarly(arrivalMicros) && text.toString().equals(index.value())) {
            own.add(position);
          }
        });
    return own;
  }

  private RoaringBitmap passing(
      StoredTable table, StoredFile file, RoaringBitmap own, BufferAllocator allocator)
      throws IOException {
    RoaringBitmap passing = new RoaringBitmap();
    List<Integer> positions = new ArrayList<>();
    Consumer<FramePayload> judge =
        batch -> {
          for (long number : requireNonNull(test).among(batch, allocator)) {
            passing.add(positions.get((int) number));
          }
          positions.clear();
        };
    try (DocumentEncoder documents = new DocumentEncoder(allocator, judge)) {
      read(
          table,
          file,
          DOCUMENT,
          own,
          allocator,
          (position, arrivalMicros, text) -> {
            positions.add(position);
            documents.add(arrivalMicros * 1000, text);
          });
      documents.flush();
    }
    return passing;
  }

  private interface Reader {
    void row(int position, long arrivalMicros, ByteBuilder text);
  }

  private static void read(
      StoredTable table,
      StoredFile file,
      String column,
      RoaringBitmap rows,
      BufferAllocator allocator,
      Reader reader)
      throws IOException {
    List<NestedField> columns =
        List.of(table.table().timeColumn(), table.schema().findField(column));
    PeekableIntIterator positions = rows.getIntIterator();
    ByteBuilder text = new ByteBuilder();
    BatchReader batches = file.read(columns, rows, allocator);
    batches.forEach(
        batch -> {
          for (int row = 0; row < batch.getRowCount(); row++) {
            ArrowBatches.copyValue((VarCharVector) batch.getVector(1), row, text);
            reader.row(positions.next(), ((TimeStampVector) batch.getVector(0)).get(row), text);
          }
        });
  }

  private boolean isEarly(long arrivalMicros) {
    return arrivalMicros <= Instants.toMicros(before);
  }
}
