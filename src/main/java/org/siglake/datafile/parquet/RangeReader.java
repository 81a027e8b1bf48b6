package org.siglake.datafile.parquet;

import com.google.common.io.ByteStreams;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Reads parts of one file, which it opens when the first is needed. Not thread-safe. */
public final class RangeReader implements Closeable {
  private final InputFile file;
  private final long length;
  private @Nullable SeekableInputStream stream;
  private boolean oneStream;
  private long bytesRead;

  public RangeReader(InputFile file, long length) {
    this.file = file;
    this.length = length;
  }

  /** For reading a file through, where S3 would otherwise get a request for each part. */
  public RangeReader inOneStream() {
    oneStream = true;
    return this;
  }

  public long length() {
    return length;
  }

  public long bytesRead() {
    return bytesRead;
  }

  public byte[] read(long offset, int size) throws IOException {
    if (offset < 0 || size < 0 || offset + size > length) {
      throw new EOFException("A part is said to lie outside the file");
    }
    if (stream == null) {
      stream = file.newStream();
    }
    byte[] bytes = new byte[size];
    if (!oneStream && stream instanceof RangeReadable ranges) {
      ranges.readFully(offset, bytes);
    } else {
      stream.seek(offset);
      ByteStreams.readFully(stream, bytes);
    }
    bytesRead += size;
    return bytes;
  }

  @Override
  public void close() throws IOException {
    if (stream != null) {
      stream.close();
      stream = null;
    }
  }
}
