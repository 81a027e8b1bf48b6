package org.siglake.client.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits text into lines and skips the blank ones. Bytes that are not UTF-8 are read as
 * Windows-1252. Not thread-safe.
 */
public final class LineReader implements Closeable {

  private static final char REPLACEMENT = '\ufffd';

  /** What files that were joined, or truncated under their writer, have before a line. */
  private static final String LEADING_DEBRIS = "\ufeff\0";

  private final InputStream in;
  private final byte terminator;
  private byte[] buffer = new byte[64 << 10];
  private int start;
  private int end;
  private long number;
  private long firstLineNotUtf8;

  private LineReader(InputStream in, byte terminator) {
    this.in = in;
    this.terminator = terminator;
  }

  static LineReader open(InputStream bytes) throws IOException {
    BufferedInputStream text = Decoding.narrowText(bytes);
    // Where line feeds end the lines, a lone CR is part of one, as it is for grep.
    String head = new String(Decoding.peek(text), ISO_8859_1).stripTrailing();
    boolean carriageReturns = head.contains("\r") && !head.contains("\n");
    return new LineReader(text, (byte) (carriageReturns ? '\r' : '\n'));
  }

  /** The next line that is not blank, or null at the end. */
  public @Nullable Line next() throws IOException {
    while (start < end || fill()) {
      number++;
      int length = measureLine();
      if (length > Line.MAX_BYTES) {
        skipLine();
        return new Line(number, "");
      }
      String text = trim(decode(length));
      start = Math.min(end, start + length + 1);
      if (!text.isBlank()) {
        return new Line(number, text);
      }
    }
    return null;
  }

  /** What the user should know about the way the lines so far were read. */
  public List<String> notes() {
    return firstLineNotUtf8 == 0
        ? List.of()
        : List.of(
            "Read the bytes that are not UTF-8 as Windows-1252, first on line %s."
                .formatted(firstLineNotUtf8));
  }

  /** Brings the whole line into the buffer, unless it is too long. */
  private int measureLine() throws IOException {
    int length = 0;
    do {
      length = findTerminator(start + length) - start;
    } while (start + length == end && length <= Line.MAX_BYTES && fill());
    return length;
  }

  private void skipLine() throws IOException {
    do {
      start = findTerminator(start);
    } while (start == end && fill());
    start = Math.min(end, start + 1);
  }

  private int findTerminator(int from) {
    for (int i = from; i < end; i++) {
      if (buffer[i] == terminator || buffer[i] == '\n') {
        return i;
      }
    }
    return end;
  }

  private boolean fill() throws IOException {
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      start = 0;
    } else if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.min(2 * end, Line.MAX_BYTES + 1));
    }
    int read = in.read(buffer, end, buffer.length - end);
    end += Math.max(read, 0);
    return read >= 0;
  }

  private String decode(int length) {
    String text = new String(buffer, start, length, UTF_8);
    return text.indexOf(REPLACEMENT) < 0 ? text : decodeMixed(length);
  }

  /** Falls back byte by byte, since the programs that share a log need not share an encoding. */
  private String decodeMixed(int length) {
    ByteBuffer bytes = ByteBuffer.wrap(buffer, start, length);
    CharBuffer text = CharBuffer.allocate(length);
    CharsetDecoder utf8 = UTF_8.newDecoder();
    while (utf8.decode(bytes, text, true).isError()) {
      text.put(Decoding.strayLetter(bytes.get()));
      firstLineNotUtf8 = firstLineNotUtf8 == 0 ? number : firstLineNotUtf8;
    }
    return text.flip().toString();
  }

  private static String trim(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && LEADING_DEBRIS.indexOf(text.charAt(from)) >= 0) {
      from++;
    }
    while (from < to && text.charAt(to - 1) == '\r') {
      to--;
    }
    return text.substring(from, to);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
