package org.siglake.client.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;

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
  private final byte[] buffer = new byte[64 << 10];
  private final ByteBuilder line = new ByteBuilder();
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
    while (readLine()) {
      number++;
      if (line.length() > Line.MAX_BYTES) {
        return new Line(number, "");
      }
      String text = trim(decode());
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

  /** Of a line that is too long it keeps only enough to show that. */
  private boolean readLine() throws IOException {
    line.clear();
    while (start < end || fill()) {
      int stop = findTerminator();
      if (line.length() <= Line.MAX_BYTES) {
        line.append(buffer, start, stop);
      }
      start = stop + 1;
      if (stop < end) {
        return true;
      }
    }
    return !line.isEmpty();
  }

  private int findTerminator() {
    for (int i = start; i < end; i++) {
      if (buffer[i] == terminator || buffer[i] == '\n') {
        return i;
      }
    }
    return end;
  }

  private boolean fill() throws IOException {
    start = 0;
    end = in.read(buffer);
    return end >= 0;
  }

  private String decode() {
    String text = line.toString();
    if (text.indexOf(REPLACEMENT) < 0) {
      return text;
    }
    CharBuffer mixed = CharBuffer.allocate(line.length());
    if (Decoding.decode(ByteBuffer.wrap(line.array(), 0, line.length()), mixed, true)
        && firstLineNotUtf8 == 0) {
      firstLineNotUtf8 = number;
    }
    return mixed.flip().toString();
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
