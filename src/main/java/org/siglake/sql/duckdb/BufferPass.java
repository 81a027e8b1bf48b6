package org.siglake.sql.duckdb;

import java.io.Closeable;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.syntax.CastType;

/**
 * One pass over buffered rows, copied from Arrow into DuckDB's vectors. Synchronized, because the
 * thread that ends a query closes what one of DuckDB's was reading.
 */
final class BufferPass implements Closeable {
  private final Supplier<ArrowReader> opener;
  private final List<String> columns;
  private @Nullable ArrowReader reader;
  private int batchRows;
  private int copiedRows;
  private boolean closed;

  BufferPass(Supplier<ArrowReader> opener, List<String> columns) {
    this.opener = opener;
    this.columns = columns;
  }

  /** The type in which a column travels: times as microseconds, bytes as base64. */
  static DuckDBColumnType carrier(CastType type) {
    return switch (type) {
      case BIGINT, TIMESTAMP -> DuckDBColumnType.BIGINT;
      case DOUBLE -> DuckDBColumnType.DOUBLE;
      case BOOLEAN -> DuckDBColumnType.BOOLEAN;
      default -> DuckDBColumnType.VARCHAR;
    };
  }

  /** Copies some rows and returns how many, which is zero only at the end. */
  synchronized int copyNext(DuckDBDataChunkWriter output) throws IOException {
    if (closed) {
      return 0;
    }
    if (reader == null) {
      reader = opener.get();
    }
    while (copiedRows == batchRows) {
      if (!reader.loadNextBatch()) {
        close();
        return 0;
      }
      batchRows = reader.getVectorSchemaRoot().getRowCount();
      copiedRows = 0;
    }
    int count = (int) Math.min(output.capacity(), batchRows - copiedRows);
    for (int i = 0; i < columns.size(); i++) {
      copy(reader.getVectorSchemaRoot().getVector(columns.get(i)), count, output.vector(i));
    }
    copiedRows += count;
    return count;
  }

  private void copy(FieldVector source, int count, DuckDBWritableVector target) {
    if (source instanceof BaseVariableWidthVector strings) {
      copyStrings(strings, count, target);
      return;
    }
    for (int row = 0; row < count; row++) {
      int from = copiedRows + row;
      if (source.isNull(from)) {
        target.setNull(row);
      } else if (source instanceof TimeStampVector times) {
        target.setLong(row, times.get(from));
      } else if (source instanceof BigIntVector longs) {
        target.setLong(row, longs.get(from));
      } else if (source instanceof Float8Vector doubles) {
        target.setDouble(row, doubles.get(from));
      } else {
        target.setBoolean(row, ((BitVector) source).get(from) != 0);
      }
    }
  }

  private void copyStrings(BaseVariableWidthVector source, int count, DuckDBWritableVector target) {
    byte[][] values = new byte[count][];
    for (int row = 0; row < count; row++) {
      if (!source.isNull(copiedRows + row)) {
        byte[] value = source.get(copiedRows + row);
        values[row] = source instanceof VarBinaryVector ? Base64.getEncoder().encode(value) : value;
      }
    }
    target.setStringUtf8Batch(0, values);
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    if (reader != null) {
      reader.close();
      reader = null;
    }
  }
}
