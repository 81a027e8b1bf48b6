package org.siglake.mapping.mapper;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.BuiltInTables;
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
  public record Rejection(int position, long arrivalNanos, String reason, String document) {
    List<@Nullable Object> asRowOf(IndexId index) {
      return List.of(Instant.EPOCH.plusNanos(arrivalNanos), index, reason, document);
    }
  }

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
    return ArrowBatches.ofRows(
        BuiltInTables.REJECTED_DOCUMENTS.docMapping(),
        Lists.transform(rejections, rejection -> rejection.asRowOf(index)),
        allocator);
  }

  @Override
  public void close() {
    columns.close();
  }
}
