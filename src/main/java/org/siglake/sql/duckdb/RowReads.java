package org.siglake.sql.duckdb;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.iceberg.types.Types.NestedField;
import org.duckdb.DuckDBDataChunkWriter;
import org.jspecify.annotations.Nullable;

/**
 * One query's passes over the rows that Siglake hands to DuckDB. Closing it frees their Arrow
 * memory, however the query ended. DuckDB's threads may call it at the same time, each for a pass
 * of its own.
 */
final class RowReads implements Closeable {
  private final BufferAllocator allocator;
  private final List<RowPass> passes = new CopyOnWriteArrayList<>();

  private volatile @Nullable Throwable failure;

  RowReads(BufferAllocator parent) {
    this.allocator = parent.newChildAllocator("query", 0, Long.MAX_VALUE);
  }

  RowPass start(RowSource source, List<NestedField> columns) {
    RowPass pass = new RowPass(source, columns, allocator);
    passes.add(pass);
    return pass;
  }

  long next(RowPass pass, Queue<RowSource.Part> parts, DuckDBDataChunkWriter output)
      throws IOException {
    try {
      return pass.copyNext(parts, output);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      failure = e;
      throw e;
    }
  }

  long bufferedRowsRead() {
    return passes.stream().mapToLong(RowPass::bufferedRowsRead).sum();
  }

  long bytesRead() {
    return passes.stream().mapToLong(RowPass::bytesRead).sum();
  }

  /** What a read failed with. DuckDB passes on only its text. */
  Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public void close() throws IOException {
    try (allocator) {
      for (RowPass pass : passes) {
        pass.close();
      }
    }
  }
}
