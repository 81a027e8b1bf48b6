package org.siglake.elastic;

import java.io.IOException;
import java.io.InputStream;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Bytes;

/** Splits a body into lines, without the blank ones or the space around them. Not thread-safe. */
final class BodyLines {

  private final InputStream in;
  private final long maxLineBytes;
  private final byte[] buffer = new byte[64 * 1024];
  private int position;
  private int end;
  private long number;

  enum Result {
    LINE,
    /** A line over the limit, which has been read past and not kept. */
    TOO_LONG,
    END
  }

  private enum Extent {
    LINE,
    REST
  }

  BodyLines(InputStream in, long maxLineBytes) {
    this.in = in;
    this.maxLineBytes = maxLineBytes;
  }

  /** The number of the line that was read last, from 1. */
  long number() {
    return number + 1;
  }

  Result next(ByteBuilder line) throws IOException {
    return read(line, Extent.LINE);
  }

  /** Reads all that is left as though it were one line. */
  Result rest(ByteBuilder line) throws IOException {
    return read(line, Extent.REST);
  }

  private Result read(ByteBuilder line, Extent extent) throws IOException {
    line.clear();
    if (!skipBlanks()) {
      return Result.END;
    }
    boolean tooLong = false;
    boolean ended = false;
    while (!ended && fill()) {
      int start = position;
      position = extent == Extent.LINE ? Bytes.indexOf(buffer, start, end, '\n') : end;
      ended = position < end;
      // Two more, for the CRLF that may end a line of just the limit.
      tooLong |= (long) line.length() + position - start > maxLineBytes + 2;
      if (!tooLong) {
        line.append(buffer, start, position);
      }
    }
    while (!line.isEmpty() && isBlank(line.array()[line.length() - 1])) {
      line.setLength(line.length() - 1);
    }
    return tooLong || line.length() > maxLineBytes ? Result.TOO_LONG : Result.LINE;
  }

  private boolean skipBlanks() throws IOException {
    while (fill()) {
      if (!isBlank(buffer[position])) {
        return true;
      }
      number += buffer[position++] == '\n' ? 1 : 0;
    }
    return false;
  }

  private boolean fill() throws IOException {
    if (position == end) {
      position = 0;
      end = in.readNBytes(buffer, 0, buffer.length);
    }
    return position < end;
  }

  private static boolean isBlank(byte value) {
    return value == '\n' || value == '\r' || value == ' ' || value == '\t';
  }
}
