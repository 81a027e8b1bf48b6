package org.siglake.client.input;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import org.apache.commons.io.function.IOConsumer;

/** Text without its byte-order mark, in rows of a bounded size. Not thread-safe. */
public final class TextReader extends BufferedReader {
  private final IOConsumer<String> onBlock;
  private long charsInRow;

  TextReader(Reader text, IOConsumer<String> onBlock) throws IOException {
    super(text);
    this.onBlock = onBlock;
    mark(1);
    if (read() != '\ufeff') {
      reset();
    }
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (charsInRow > Line.MAX_CHARS) {
      throw new IOException(Line.TOO_LONG);
    }
    int count = super.read(target, offset, length);
    onBlock.accept(new String(target, offset, Math.max(0, count)));
    charsInRow += count;
    return count;
  }

  /** Rows are bounded, or one open quote would bring the rest of a file into memory. */
  public void startRow() {
    charsInRow = 0;
  }
}
