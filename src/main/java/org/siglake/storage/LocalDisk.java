package org.siglake.storage;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The operating system's file system. Thread-safe. */
public final class LocalDisk implements Disk {
  // Closing any descriptor of a file releases this process's lock on it, so a file that is locked
  // here must never be opened a second time.
  private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

  @Override
  public void createDirectory(Path directory) throws IOException {
    try {
      Files.createDirectory(directory);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(directory)) {
        throw new NotDirectoryException(directory.toString());
      }
    }
  }

  // RandomAccessFile, since an interrupt would close a FileChannel in the middle of a write.
  @Override
  @SuppressWarnings("ByteBufferBackingArray")
  public void write(Path file, long position, ByteBuffer... chunks) throws IOException {
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      out.seek(position);
      for (ByteBuffer chunk : chunks) {
        out.write(chunk.array(), chunk.arrayOffset() + chunk.position(), chunk.remaining());
      }
    }
  }

  @Override
  public void truncate(Path file, long length) throws IOException {
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      out.setLength(length);
    }
  }

  @Override
  public void sync(Path file) throws IOException {
    try (AsynchronousFileChannel channel = open(file, StandardOpenOption.WRITE)) {
      channel.force(false);
    }
  }

  @Override
  public void syncDirectory(Path directory) throws IOException {
    try (AsynchronousFileChannel channel = open(directory, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  @Override
  public void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
  }

  @Override
  public Optional<Closeable> tryLock(Path file) throws IOException {
    Path key = requireNonNull(file.getParent()).toRealPath().resolve(file.getFileName());
    if (!LOCKED.add(key)) {
      return Optional.empty();
    }
    AsynchronousFileChannel channel = null;
    boolean locked = false;
    try {
      channel = open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locked = channel.tryLock() != null;
      AsynchronousFileChannel holder = channel;
      return locked ? Optional.of(() -> unlock(key, holder)) : Optional.empty();
    } finally {
      if (!locked) {
        unlock(key, channel);
      }
    }
  }

  private static void unlock(Path key, @Nullable AsynchronousFileChannel channel)
      throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      LOCKED.remove(key);
    }
  }

  /** The one kind of channel that ignores interrupts. We call only its blocking methods. */
  private static AsynchronousFileChannel open(Path path, StandardOpenOption... options)
      throws IOException {
    return AsynchronousFileChannel.open(path, options);
  }
}
