package org.siglake.mapping.mapper;

import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.IndexId;

/**
 * Rows in the shape of their table, and an account of what did not fit. Close it to free them.
 *
 * @param columns laid out as {@link ArrowBatches#schema} says
 */
public record MappedRows(VectorSchemaRoot columns, List<Rejection> rejections, Misfits misfits)
    implements AutoCloseable {

  /**
   * A document that could not become a row.
   *
   * @param position among the rows of the frames that were mapped together, from 0
   */
  public record Rejection(int position, long arrivalNanos, String reason, String document) {}

  /**
   * What was stored, but not as its mapping would have it.
   *
   * @param unconvertedValues values left in {@code attributes}, since they do not fit their column
   * @param arrivalTimes rows that had no usable time
   * @param strictResidualRows rows with undeclared fields under the strict mode
   */
  public record Misfits(long unconvertedValues, long arrivalTimes, long strictResidualRows) {
    public static final Misfits NONE = new Misfits(0, 0, 0);

    public Misfits plus(Misfits other) {
      return new Misfits(
          unconvertedValues + other.unconvertedValues,
          arrivalTimes + other.arrivalTimes,
          strictResidualRows + other.strictResidualRows);
    }
  }

  /** Rejected documents as rows of {@code rejected_documents}. */
  public static VectorSchemaRoot rejectedRows(
      IndexId index, List<Rejection> rejections, BufferAllocator allocator) {
    VectorSchemaRoot rows =
        ArrowBatches.allocate(
            ArrowBatches.schema(BuiltInTables.REJECTED_DOCUMENTS.docMapping()),
            rejections.size(),
            allocator);
    ByteBuilder text = new ByteBuilder();
    int row = 0;
    for (Rejection rejection : rejections) {
      ((TimeStampVector) rows.getVector(DocMapping.TIMESTAMP))
          .setSafe(row, EventTime.toMicros(rejection.arrivalNanos()));
      ArrowBatches.setValue(rows.getVector("index_id"), row, text.clear().append(index.value()));
      ArrowBatches.setValue(rows.getVector("reason"), row, text.clear().append(rejection.reason()));
      ArrowBatches.setValue(
          rows.getVector("document"), row, text.clear().append(rejection.document()));
      row++;
    }
    rows.setRowCount(row);
    return rows;
  }

  @Override
  public void close() {
    columns.close();
  }
}
