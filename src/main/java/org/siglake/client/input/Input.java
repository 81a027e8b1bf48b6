package org.siglake.client.input;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.CharBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** A file or a pipe that can be looked into before it is read. Not thread-safe. */
public final class Input implements Closeable {
  private static final int HEAD_BYTES = 1 << 20;
  private static final int HEAD_CHARS = 256 << 10;
  private static final int SAMPLE_LINES = 1000;

  private final byte[] head;

  /** The bytes after the head, if they can be read more than once. */
  private @Nullable FileChannel file;

  private long restOffset;
  private final InputStream rest;
  private @Nullable BoundedInputStream counted;

  private Input(InputStream bytes, @Nullable FileChannel file) throws IOException {
    this.head = bytes.readNBytes(HEAD_BYTES);
    this.rest = bytes;
    this.file = file;
    this.restOffset = head.length;
  }

  public static Input open(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      return of(new FileInputStream(path.toFile()));
    }
    FileChannel file = FileChannel.open(path);
    return new Input(Channels.newInputStream(file), file);
  }

  public static Input of(InputStream pipe) throws IOException {
    return new Input(pipe, null);
  }

  /** The first lines, by which to tell the format. The last one may be cut short. */
  public List<Line> sample() throws IOException {
    List<Line> sample = new ArrayList<>();
    try (LineReader lines = LineReader.open(new ByteArrayInputStream(head))) {
      Line line;
      while (sample.size() < SAMPLE_LINES && (line = lines.next()) != null) {
        sample.add(line);
      }
    } catch (IOException e) {
      // A gzip stream cut off at the head looks damaged. Real damage shows again in read().
      if (sample.isEmpty()) {
        throw e;
      }
    }
    return sample;
  }

  /** The start of the text, by which to tell the format. */
  public String headText() throws IOException {
    CharBuffer text = CharBuffer.allocate(HEAD_CHARS);
    try (TextReader reader = new TextReader(new ByteArrayInputStream(head))) {
      int read = 0;
      while (read >= 0 && text.hasRemaining()) {
        read = reader.read(text);
      }
    } catch (IOException e) {
      // As in sample(), real damage shows again.
      if (text.position() == 0) {
        throw e;
      }
    }
    return text.flip().toString();
  }

  /** Reads all lines and leaves them to be read again. */
  public LineReader readAhead() throws IOException {
    keep();
    return read();
  }

  /** Reads all text and leaves it to be read again. */
  public TextReader readText() throws IOException {
    keep();
    return new TextReader(bytes());
  }

  public LineReader read() throws IOException {
    return LineReader.open(bytes());
  }

  /** Puts the rest of a pipe into a temporary file. */
  private void keep() throws IOException {
    if (file == null) {
      Path copy = Files.createTempFile("siglake-import", null);
      file = FileChannel.open(copy, READ, WRITE, DELETE_ON_CLOSE);
      restOffset = 0;
      rest.transferTo(Channels.newOutputStream(file));
    }
  }

  private InputStream bytes() throws IOException {
    InputStream tail = file == null ? rest : Channels.newInputStream(file.position(restOffset));
    InputStream all =
        new SequenceInputStream(new ByteArrayInputStream(head), CloseShieldInputStream.wrap(tail));
    counted = BoundedInputStream.builder().setInputStream(all).get();
    return counted;
  }

  /** The bytes that the latest reader has taken, before decompression. */
  public long position() {
    return counted == null ? 0 : counted.getCount();
  }

  /** The number of bytes, which a pipe does not tell. */
  public OptionalLong size() throws IOException {
    return file == null
        ? OptionalLong.empty()
        : OptionalLong.of(head.length + file.size() - restOffset);
  }

  @Override
  public void close() throws IOException {
    rest.close();
    if (file != null) {
      file.close();
    }
  }
}
