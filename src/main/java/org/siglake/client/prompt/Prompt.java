package org.siglake.client.prompt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.Terminal.SignalHandler;
import org.jline.terminal.TerminalBuilder;
import org.siglake.client.SqlClient;
import org.siglake.errors.SiglakeException;

/** Reads statements from a terminal and runs them, until the user quits. Not thread-safe. */
public final class Prompt {
  private final Terminal terminal;
  private final SqlCompleter completer;
  private final SqlSession session;
  private final LineReader reader;

  Prompt(Terminal terminal, SqlClient client, SqlSession session, Path historyFile) {
    this.terminal = terminal;
    this.completer = new SqlCompleter(client);
    this.session = session;
    session.pageWith(Pager.of(terminal)::show);
    this.reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(TypedLine::parse)
            .completer(completer)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P -> ")
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            // Or "!" would recall history, and a backslash would vanish from a regular expression.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .build();
    keepHistoryIn(historyFile);
  }

  /** Runs a prompt on the terminal of this process. */
  public static void open(SqlClient client, SqlSession session, Path historyFile)
      throws IOException {
    try (Terminal terminal =
        TerminalBuilder.builder().system(true).dumb(true).encoding(UTF_8).build()) {
      new Prompt(terminal, client, session, historyFile).run();
    }
  }

  void run() {
    say("End a statement with a semicolon. Type \\? for help, and \\q to quit.");
    while (!session.hasEnded()) {
      completer.forgetNames();
      try {
        execute(read());
      } catch (EndOfFileException e) {
        return;
      }
    }
  }

  /** Ctrl-C drops what was typed. */
  private String read() {
    try {
      return reader.readLine("siglake> ");
    } catch (UserInterruptException e) {
      return "";
    }
  }

  /** Ctrl-C interrupts the request, which closes its connection, and the server stops the query. */
  private void execute(String text) {
    Thread runner = Thread.currentThread();
    SignalHandler previous = terminal.handle(Signal.INT, signal -> runner.interrupt());
    String failure = null;
    try {
      session.run(text);
    } catch (SiglakeException e) {
      failure = e.getMessage();
    } finally {
      terminal.handle(Signal.INT, previous);
    }
    if (Thread.interrupted()) {
      say("\nCancelled.");
    } else if (failure != null) {
      say(failure);
    }
  }

  /** Queries can name people and secrets, so the file is for its owner alone. */
  private void keepHistoryIn(Path file) {
    try {
      if (!Files.exists(file)
          && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      reader.setVariable(LineReader.HISTORY_FILE, file);
    } catch (IOException e) {
      say(
          "Cannot create %s, so the history is not kept. Name another with --history-file."
              .formatted(file));
    }
  }

  private void say(String message) {
    terminal.writer().println(message);
    terminal.flush();
  }
}
