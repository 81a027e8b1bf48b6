package org.siglake.storage.warehouse;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.siglake.storage.Disk;

/** One file of the warehouse. It is durable once the stream that writes it has closed. */
record WarehouseFile(Disk disk, String location, Path path) implements InputFile, OutputFile {
  private static final int BUFFER_BYTES = 256 * 1024;

  @Override
  public long getLength() {
    return path.toFile().length();
  }

  @Override
  public SeekableInputStream newStream() {
    return org.apache.iceberg.Files.localInput(path.toFile()).newStream();
  }

  @Override
  public boolean exists() {
    return Files.exists(path);
  }

  @Override
  public InputFile toInputFile() {
    return this;
  }

  @Override
  public PositionOutputStream create() {
    if (exists()) {
      throw new AlreadyExistsException("File already exists: %s", path);
    }
    return createOrOverwrite();
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    Path directory = requireNonNull(path.getParent());
    try {
      disk.delete(path);
      if (!Files.isDirectory(directory)) {
        // Some ways of copying a warehouse leave its empty directories out.
        disk.ensureDirectories(
            requireNonNull(directory.getParent()), directory.getFileName().toString());
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot create " + path, e);
    }
    return new SyncingStream(directory);
  }

  private final class SyncingStream extends PositionOutputStream {
    private final Path directory;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    private long written;
    private boolean closed;

    SyncingStream(Path directory) {
      this.directory = directory;
    }

    @Override
    public long getPos() {
      return written + buffer.position();
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (length <= buffer.remaining()) {
        buffer.put(bytes, offset, length);
      } else {
        writeThrough(ByteBuffer.wrap(bytes, offset, length));
      }
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        writeThrough(ByteBuffer.allocate(0));
        disk.sync(path);
        // Sync the directory too, or a power cut can take the name of a committed file.
        disk.syncDirectory(directory);
      }
    }

    private void writeThrough(ByteBuffer more) throws IOException {
      long end = getPos() + more.remaining();
      disk.write(path, written, buffer.duplicate().flip(), more);
      written = end;
      buffer.clear();
    }
  }
}
