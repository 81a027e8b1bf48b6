package org.siglake.mapping;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.model.Instants;

/** Arrow batches in the shape of a mapping. */
public final class ArrowBatches {

  private static final double INITIAL_BYTES_PER_VALUE = 8;

  private ArrowBatches() {}

  /**
   * One without a limit, for many large batches. Arrow would round each buffer up to a power of
   * two.
   */
  public static BufferAllocator newTightAllocator() {
    return new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, bytes -> (bytes + 63) & -64L);
  }

  /** The declared fields in their order, and then {@code attributes}. */
  public static Schema schema(DocMapping mapping) {
    List<Field> fields = new ArrayList<>();
    for (FieldMapping field : mapping.fieldMappings()) {
      fields.add(Field.nullable(field.name(), field.type().arrowType()));
    }
    fields.add(Field.nullable(DocMapping.ATTRIBUTES, FieldType.JSON.arrowType()));
    return new Schema(fields);
  }

  /** An empty batch with room for about so many rows. Arrow's default is far too much for a few. */
  public static VectorSchemaRoot allocate(Schema schema, int rows, BufferAllocator allocator) {
    return allocate(schema, rows, column -> 0, allocator);
  }

  /** The same, given about the size of a text in each column by its position. */
  public static VectorSchemaRoot allocate(
      Schema schema, int rows, IntToDoubleFunction bytesPerValue, BufferAllocator allocator) {
    VectorSchemaRoot batch = VectorSchemaRoot.create(schema, allocator);
    try {
      for (int i = 0; i < schema.getFields().size(); i++) {
        FieldVector column = batch.getVector(i);
        if (column instanceof BaseVariableWidthVector values) {
          values.setInitialCapacity(
              rows, Math.max(INITIAL_BYTES_PER_VALUE, bytesPerValue.applyAsDouble(i)));
        } else {
          column.setInitialCapacity(rows);
        }
        column.allocateNew();
      }
      return batch;
    } catch (RuntimeException | OutOfMemoryError e) {
      batch.close();
      throw e;
    }
  }

  /** A batch of a few rows, each with a value or null for the first so many columns in turn. */
  public static VectorSchemaRoot ofRows(
      DocMapping mapping, List<List<@Nullable Object>> rows, BufferAllocator allocator) {
    VectorSchemaRoot batch = allocate(schema(mapping), rows.size(), allocator);
    try {
      for (int row = 0; row < rows.size(); row++) {
        for (int column = 0; column < rows.get(row).size(); column++) {
          set(batch.getVector(column), row, rows.get(row).get(column));
        }
      }
      batch.setRowCount(rows.size());
      return batch;
    } catch (RuntimeException | OutOfMemoryError e) {
      batch.close();
      throw e;
    }
  }

  private static void set(FieldVector column, int row, @Nullable Object value) {
    if (value instanceof Instant time) {
      ((TimeStampVector) column).setSafe(row, Instants.toMicros(time));
    } else if (value instanceof Long number) {
      ((BigIntVector) column).setSafe(row, number);
    } else if (value instanceof Boolean truth) {
      ((BitVector) column).setSafe(row, truth ? 1 : 0);
    } else if (value != null) {
      setValue(column, row, new ByteBuilder().append(value.toString()));
    }
  }

  /** Empties a batch, and keeps its memory. Arrow's own way would fill all of that with zeros. */
  public static void clear(VectorSchemaRoot batch) {
    for (FieldVector column : batch.getFieldVectors()) {
      column.getValidityBuffer().setZero(0L, column.getValidityBuffer().capacity());
      if (column instanceof BaseVariableWidthVector values) {
        values.setLastSet(-1);
      }
    }
    batch.setRowCount(0);
  }

  /** Copies one text or binary value into a builder, in place of what that held. */
  public static void copyValue(BaseVariableWidthVector column, int row, ByteBuilder target) {
    int start = column.getStartOffset(row);
    int length = column.getEndOffset(row) - start;
    target.clear().setLength(length);
    column.getDataBuffer().getBytes(start, target.array(), 0, length);
  }

  public static void setValue(FieldVector column, int row, ByteBuilder value) {
    ((BaseVariableWidthVector) column).setSafe(row, value.array(), 0, value.length());
  }
}
