package org.siglake.client.prompt;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.siglake.client.InvalidQueryException;
import org.siglake.client.ResultFormat;
import org.siglake.client.SqlClient;
import org.siglake.client.Terminal;

/** Runs statements and commands, and prints what comes of them. Not thread-safe. */
public final class SqlSession {
  private static final String HELP =
      """
      A statement ends with a semicolon. Tab completes, and Ctrl-R searches the history.
        \\d              List the tables.
        \\d TABLE        List the columns of a table.
        \\format FORMAT  Print results as table, csv or ndjson.
        \\q              Quit, as Ctrl-D does.
      """;

  private final SqlClient client;
  private final PrintWriter out;
  private final PrintWriter err;
  private ResultFormat format;
  private boolean ended;

  public SqlSession(SqlClient client, ResultFormat format, PrintWriter out, PrintWriter err) {
    this.client = client;
    this.format = format;
    this.out = out;
    this.err = err;
  }

  /**
   * Runs the statements of a text up to the first that is refused, and tells whether none was.
   *
   * @throws SiglakeException if the server fails, or the thread is interrupted
   */
  public boolean run(String text) {
    try {
      for (String statement : Script.of(text).statements()) {
        if (!ended) {
          runOne(statement);
        }
      }
      return true;
    } catch (InvalidQueryException e) {
      out.flush();
      err.println(e.getMessage());
      return false;
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Whether {@code \q} was run. */
  boolean hasEnded() {
    return ended;
  }

  private void runOne(String statement) throws InvalidQueryException {
    if (!statement.startsWith("\\")) {
      query(statement);
      return;
    }
    List<String> words = List.of(statement.split("\\s+", 2));
    String argument = words.size() > 1 ? words.get(1) : "";
    switch (words.get(0)) {
      case "\\d", "\\dt" -> query(argument.isEmpty() ? "SHOW TABLES" : describe(argument));
      case "\\format" -> format = formatNamed(argument);
      case "\\q" -> ended = true;
      case "\\?" -> out.print(HELP);
      default ->
          throw new InvalidQueryException(
              "Unknown command %s. Type \\? for help.".formatted(Terminal.escape(words.get(0))));
    }
  }

  private void query(String query) throws InvalidQueryException {
    List<String> warnings = client.print(query, format, out);
    out.flush();
    warnings.forEach(err::println);
  }

  /** Index ids are in small letters, and one with a hyphen needs no quotes here. */
  static String describe(String table) {
    String name = table.replaceAll("^\"(.*)\"$", "$1").toLowerCase(Locale.ROOT);
    return "DESCRIBE \"" + name.replace("\"", "\"\"") + "\"";
  }

  private static ResultFormat formatNamed(String name) throws InvalidQueryException {
    return Stream.of(ResultFormat.values())
        .filter(candidate -> candidate.toString().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new InvalidQueryException("\\format takes table, csv or ndjson."));
  }
}
