package org.siglake.client.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;

/**
 * Text for the formats whose rows are not lines. It decodes as {@link LineReader} does. Not
 * thread-safe.
 */
public final class TextReader extends Reader {
  private static final int BUFFER_SIZE = 64 << 10;

  private final InputStream in;

  private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_SIZE).flip();
  private final CharBuffer chars = CharBuffer.allocate(BUFFER_SIZE).flip();
  private boolean started;
  private boolean sawStrayByte;
  private long charsInRow;

  TextReader(InputStream encoded) throws IOException {
    this.in = Decoding.narrowText(encoded);
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    while (!chars.hasRemaining()) {
      if (!decodeMore()) {
        return -1;
      }
    }
    if (charsInRow > Line.MAX_BYTES) {
      throw new IOException("It is longer than %s MiB.".formatted(Line.MAX_BYTES >> 20));
    }
    int count = Math.min(length, chars.remaining());
    chars.get(target, offset, count);
    charsInRow += count;
    return count;
  }

  /** Rows are bounded, or one open quote would bring the rest of a file into memory. */
  public void startRow() {
    charsInRow = 0;
  }

  /** What the user should know about the way the text so far was read. */
  public List<String> notes() {
    return sawStrayByte ? List.of("Read the bytes that are not UTF-8 as Windows-1252.") : List.of();
  }

  private boolean decodeMore() throws IOException {
    bytes.compact();
    int read = in.read(bytes.array(), bytes.position(), bytes.remaining());
    bytes.position(bytes.position() + Math.max(read, 0)).flip();
    sawStrayByte |= Decoding.decode(bytes, chars.clear(), read < 0);
    chars.flip();
    if (!started && chars.hasRemaining()) {
      started = true;
      chars.position(chars.get(0) == '\ufeff' ? 1 : 0);
    }
    return read >= 0 || chars.hasRemaining();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
