package org.siglake.mapping.frame;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.ArrowBatches;

/**
 * The rows of one frame, read where they lie in its Arrow stream.
 *
 * @param columns in the order of the schema
 */
public record FrameRows(Schema schema, int count, List<Column> columns) {
  /**
   * Arrow's buffers for a column of longs, of times or of text.
   *
   * @param offsets null unless it is text
   */
  public record Column(ByteBuffer present, @Nullable ByteBuffer offsets, ByteBuffer values) {
    public long number(int row) {
      return values.getLong(row * Long.BYTES);
    }

    /** Replaces the target's bytes. */
    public void text(int row, ByteBuilder target) {
      target.clear().append(values.array(), start(row), start(row + 1));
    }

    public void copy(int row, FieldVector target, int targetRow) {
      if ((present.get(row / Byte.SIZE) >> (row % Byte.SIZE) & 1) == 0) {
        target.setNull(targetRow);
      } else if (target instanceof BaseVariableWidthVector texts) {
        texts.setSafe(targetRow, values.array(), start(row), start(row + 1) - start(row));
      } else if (target instanceof TimeStampVector times) {
        times.setSafe(targetRow, number(row));
      } else {
        ((BigIntVector) target).setSafe(targetRow, number(row));
      }
    }

    private int start(int row) {
      return values.arrayOffset() + requireNonNull(offsets).getInt(row * Integer.BYTES);
    }
  }

  /** Whether it has the layout of {@link DocumentEncoder}, and not that of {@link EventEncoder}. */
  public boolean holdsDocuments() {
    return schema.equals(DocumentEncoder.SCHEMA);
  }

  /** Some of the rows, as a new batch. */
  VectorSchemaRoot toArrow(int[] rows, BufferAllocator allocator) {
    VectorSchemaRoot batch = ArrowBatches.allocate(schema, rows.length, allocator);
    try {
      for (int i = 0; i < columns.size(); i++) {
        for (int row = 0; row < rows.length; row++) {
          columns.get(i).copy(rows[row], batch.getVector(i), row);
        }
      }
      batch.setRowCount(rows.length);
      return batch;
    } catch (RuntimeException | OutOfMemoryError e) {
      batch.close();
      throw e;
    }
  }
}
