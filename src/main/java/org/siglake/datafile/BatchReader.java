package org.siglake.datafile;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** One pass over some rows, a small batch at a time. Not thread-safe. */
public interface BatchReader extends Closeable {
  /** The next batch, which is not empty and which the caller closes, or null at the end. */
  @Nullable VectorSchemaRoot next() throws IOException;

  /** Shows each batch to a visitor, frees it, and at the end closes this reader. */
  default void forEach(Consumer<VectorSchemaRoot> visitor) throws IOException {
    try (this) {
      for (VectorSchemaRoot next = next(); next != null; next = next()) {
        try (VectorSchemaRoot batch = next) {
          visitor.accept(batch);
        }
      }
    }
  }

  /** From data files, so far. */
  default long bytesRead() {
    return 0;
  }

  @Override
  default void close() throws IOException {}
}
