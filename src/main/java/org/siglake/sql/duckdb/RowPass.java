package org.siglake.sql.duckdb;

import java.io.Closeable;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Queue;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.types.Types.NestedField;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.BatchReader;
import org.siglake.sql.tree.CastType;

/**
 * One of DuckDB's threads' share of a scan of a {@link RowSource}, copied from Arrow into DuckDB's
 * vectors. Synchronized, because the thread that ends a query closes what that one was reading.
 */
final class RowPass implements Closeable {
  private final RowSource source;
  private final List<NestedField> columns;
  private final BufferAllocator allocator;
  private @Nullable BatchReader part;
  private @Nullable VectorSchemaRoot batch;
  private int copiedRows;
  private long rowsRead;
  private long bytesRead;
  private boolean closed;

  RowPass(RowSource source, List<NestedField> columns, BufferAllocator allocator) {
    this.source = source;
    this.columns = columns;
    this.allocator = allocator;
  }

  /** The type in which a column travels: times as microseconds, bytes as base64. */
  static DuckDBColumnType carrier(NestedField column) {
    return switch (CastType.of(column)) {
      case BIGINT, TIMESTAMP -> DuckDBColumnType.BIGINT;
      case DOUBLE -> DuckDBColumnType.DOUBLE;
      case BOOLEAN -> DuckDBColumnType.BOOLEAN;
      default -> DuckDBColumnType.VARCHAR;
    };
  }

  /** The SQL that gives a column its own type back. */
  static String decoded(NestedField column) {
    String name = SourceColumns.name(column);
    return switch (CastType.of(column)) {
      case TIMESTAMP -> "make_timestamptz(" + name + ")";
      case BYTEA -> "from_base64(" + name + ")";
      default -> name;
    };
  }

  /** Copies some rows and returns how many, which is zero only when no part is left. */
  synchronized int copyNext(Queue<RowSource.Part> parts, DuckDBDataChunkWriter output)
      throws IOException {
    while (batch == null || copiedRows == batch.getRowCount()) {
      if (part == null) {
        RowSource.Part next = closed ? null : parts.poll();
        if (next == null) {
          return 0;
        }
        part = next.open(columns, allocator);
      }
      freeBatch();
      batch = part.next();
      copiedRows = 0;
      if (batch == null) {
        endPart();
      }
    }
    int count = (int) Math.min(output.capacity(), batch.getRowCount() - copiedRows);
    for (int i = 0; i < columns.size(); i++) {
      copy(batch.getVector(columns.get(i).name()), count, output.vector(i));
    }
    copiedRows += count;
    rowsRead += count;
    return count;
  }

  synchronized long bufferedRowsRead() {
    return source.buffered() ? rowsRead : 0;
  }

  /** From data files. */
  synchronized long bytesRead() {
    return bytesRead + (part == null ? 0 : part.bytesRead());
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
    endPart();
  }

  private void freeBatch() {
    if (batch != null) {
      batch.close();
      batch = null;
    }
  }

  private void endPart() throws IOException {
    freeBatch();
    if (part != null) {
      bytesRead += part.bytesRead();
      part.close();
      part = null;
    }
  }
}
