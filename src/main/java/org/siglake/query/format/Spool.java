package org.siglake.query.format;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.siglake.errors.ErrorCode;
import org.springframework.util.unit.DataSize;

/**
 * Holds a result until it is whole, on disk if it is large. So a late failure still gets its own
 * status, and a slow client holds nothing in the engine. Not thread-safe.
 */
public final class Spool implements Closeable {
  private static final int MAX_BYTES_IN_MEMORY = 256 * 1024;

  private final DeferredFileOutputStream stored;
  private final OutputStream buffered;
  private final long maxBytes;
  private long size;

  public Spool(Path directory, DataSize limit) throws IOException {
    if (!Files.isDirectory(directory)) {
      // An answer from metadata does not wait for the engine, which would create it.
      Files.createDirectories(directory);
    }
    this.stored =
        DeferredFileOutputStream.builder()
            .setThreshold(MAX_BYTES_IN_MEMORY)
            .setDirectory(directory)
            .setPrefix("answer-")
            .get();
    this.buffered = new BufferedOutputStream(stored);
    this.maxBytes = limit.toBytes();
  }

  /** Takes the result. To flush or close it does nothing. */
  public OutputStream output() {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        size += length;
        if (size > maxBytes) {
          throw ErrorCode.TOO_LARGE.error(
              "The result is larger than the limit of %d bytes (--max-result-bytes). Ask for less, or stream it as ndjson or csv.",
              maxBytes);
        }
        buffered.write(bytes, offset, length);
      }
    };
  }

  public long size() {
    return size;
  }

  /** Ends the result, and copies it. */
  public void writeTo(OutputStream output) throws IOException {
    buffered.close();
    stored.writeTo(output);
  }

  @Override
  public void close() throws IOException {
    stored.close();
    if (stored.getPath() != null) {
      Files.deleteIfExists(stored.getPath());
    }
  }
}
