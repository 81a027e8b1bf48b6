package org.siglake.client.prompt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import org.jline.terminal.Terminal;

/**
 * Shows text that does not fit a terminal through a program such as less.
 *
 * @param command for a shell
 */
record Pager(Terminal terminal, String command) {
  private static final int NOT_FOUND = 127;

  static Pager of(Terminal terminal) {
    return new Pager(terminal, System.getenv().getOrDefault("PAGER", "less -SX"));
  }

  /** Returns false if the text fits, or there is no such program. */
  boolean show(String text) {
    int rows = terminal.getHeight();
    int columns = terminal.getWidth();
    if (command.isBlank()
        || rows == 0
        || columns == 0
        || text.lines().mapToLong(line -> 1 + (line.length() - 1) / columns).sum() < rows) {
      return false;
    }
    try {
      Process pager =
          new ProcessBuilder("sh", "-c", command).inheritIO().redirectInput(Redirect.PIPE).start();
      // A reader who quits closes the pipe, of which this writer makes nothing.
      try (PrintWriter pipe = new PrintWriter(pager.outputWriter(UTF_8))) {
        pipe.print(text);
      }
      int status = pager.onExit().join().exitValue();
      // A Ctrl-C was meant for the pager, and has cancelled nothing here.
      Thread.interrupted();
      return status != NOT_FOUND;
    } catch (IOException noShell) {
      return false;
    }
  }
}
