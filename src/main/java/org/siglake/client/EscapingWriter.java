package org.siglake.client;

import java.io.IOException;
import java.io.Writer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Passes lines on to a terminal, with their control characters spelled out. Not thread-safe. */
public final class EscapingWriter extends Writer {
  private final Writer terminal;
  private String held = "";

  public EscapingWriter(Writer terminal) {
    this.terminal = terminal;
  }

  @Override
  public void write(char[] chars, int offset, int length) throws IOException {
    String text = (held + new String(chars, offset, length)).replace("\r\n", "\n");
    int end = text.length();
    // The other half of a line ending, or of a character, may come with the next write.
    if (end > 0 && (text.endsWith("\r") || Character.isHighSurrogate(text.charAt(end - 1)))) {
      end--;
    }
    held = text.substring(end);
    terminal.write(
        Stream.of(text.substring(0, end).split("\n", -1))
            .map(Terminal::escape)
            .collect(Collectors.joining("\n")));
  }

  @Override
  public void flush() throws IOException {
    terminal.flush();
  }

  @Override
  public void close() throws IOException {
    terminal.close();
  }
}
