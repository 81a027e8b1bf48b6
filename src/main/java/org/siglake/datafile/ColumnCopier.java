package org.siglake.datafile;

import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.siglake.mapping.ArrowBatches;
import org.siglake.platform.ByteBuilder;

/** Copies the values of one Arrow column to one Parquet column. Not thread-safe. */
final class ColumnCopier {
  private static final int NOT_REPEATED = 0;
  private static final int NULL = 0;

  private final FieldVector[] batches;
  private final ColumnWriter writer;
  private final PrimitiveTypeName type;
  private final int present;
  private final ByteBuilder bytes;

  /** Each value passes through the builder, which all columns may share. */
  ColumnCopier(SortedRows rows, ColumnDescriptor column, ColumnWriter writer, ByteBuilder bytes) {
    this.bytes = bytes;
    this.batches = rows.column(column.getPrimitiveType().getName());
    this.writer = writer;
    this.type = column.getPrimitiveType().getPrimitiveTypeName();
    this.present = column.getMaxDefinitionLevel();
  }

  void copy(int batch, int row) {
    FieldVector values = batches[batch];
    if (present != NULL && values.isNull(row)) {
      writer.writeNull(NOT_REPEATED, NULL);
      return;
    }
    switch (type) {
      case BINARY -> {
        ArrowBatches.copyValue((BaseVariableWidthVector) values, row, bytes);
        writer.write(
            Binary.fromReusedByteArray(bytes.array(), 0, bytes.length()), NOT_REPEATED, present);
      }
      case INT64 ->
          writer.write(
              values.getDataBuffer().getLong((long) row * Long.BYTES), NOT_REPEATED, present);
      case DOUBLE -> writer.write(((Float8Vector) values).get(row), NOT_REPEATED, present);
      case BOOLEAN -> writer.write(((BitVector) values).get(row) == 1, NOT_REPEATED, present);
      default -> throw new IllegalStateException("No field type is stored as " + type);
    }
  }
}
