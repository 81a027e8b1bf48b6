package org.siglake.sql.duckdb;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBDataChunkWriter;
import org.jspecify.annotations.Nullable;
import org.siglake.freshness.BufferedRows;

/**
 * One query's passes over buffered rows. Closing it frees their Arrow memory, however the query
 * ended. DuckDB's threads may call it at the same time, each for a pass of its own.
 */
final class BufferReads implements Closeable {
  private final BufferAllocator allocator;
  private final List<BufferPass> passes = new CopyOnWriteArrayList<>();
  private final AtomicLong rows = new AtomicLong();
  private volatile @Nullable Throwable failure;

  BufferReads(BufferAllocator parent) {
    this.allocator = parent.newChildAllocator("query", 0, Long.MAX_VALUE);
  }

  BufferPass start(BufferedRows buffer, List<String> columns) {
    BufferPass pass = new BufferPass(() -> buffer.read(columns, allocator), columns);
    passes.add(pass);
    return pass;
  }

  long next(BufferPass pass, DuckDBDataChunkWriter output) throws IOException {
    try {
      int count = pass.copyNext(output);
      rows.addAndGet(count);
      return count;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      failure = e;
      throw e;
    }
  }

  long rowsRead() {
    return rows.get();
  }

  /** What a read failed with. DuckDB passes on only its text. */
  Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public void close() throws IOException {
    try (allocator) {
      for (BufferPass pass : passes) {
        pass.close();
      }
    }
  }
}
