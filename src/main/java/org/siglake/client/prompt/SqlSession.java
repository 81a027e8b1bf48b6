package org.siglake.client.prompt;

import static java.util.Objects.requireNonNullElse;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.InvalidQueryException;
import org.siglake.client.ResultFormat;
import org.siglake.client.SqlClient;
import org.siglake.client.Terminal;

/** Runs statements and commands, and prints what comes of them. Not thread-safe. */
public final class SqlSession {
  private static final String HELP =
      """
      A statement ends with a semicolon. Tab completes, and Ctrl-R searches the history.
      \\d                        List the tables.
      \\d TABLE                  List the columns of a table.
      \\format FORMAT            Print results as table, expanded, csv or ndjson.
      \\x [on|off]               Print a line for each value, or a table again.
      \\timing [on|off]          Say how long each query takes.
      \\watch [SECONDS [TIMES]]  Run the last query again and again, until Ctrl-C.
      \\pager [on|off]           Show long results through $PAGER.
      \\q                        Quit, as Ctrl-D does.
      """;

  private static final Pattern WATCH =
      Pattern.compile("(?:((?=.*[1-9])\\d{1,6}(?:\\.\\d{1,3})?)(?: +(\\d{1,9}))?)?");

  private final SqlClient client;
  private final PrintWriter out;
  private final PrintWriter err;
  private ResultFormat format;
  private Predicate<String> pager = text -> false;
  private boolean pages = true;
  private boolean timing;
  private boolean ended;
  private @Nullable String lastQuery;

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

  /** The pager returns whether it has shown the text. */
  void pageWith(Predicate<String> shown) {
    pager = shown;
  }

  /** Whether {@code \q} was run. */
  boolean hasEnded() {
    return ended;
  }

  private void runOne(String statement) throws InvalidQueryException {
    if (!statement.startsWith("\\")) {
      lastQuery = statement;
      query(statement);
      return;
    }
    List<String> words = List.of(statement.split("\\s+", 2));
    String argument = words.size() > 1 ? words.get(1) : "";
    switch (words.get(0)) {
      case "\\d", "\\dt" -> query(argument.isEmpty() ? "SHOW TABLES" : describe(argument));
      case "\\format" -> format = formatNamed(argument);
      case "\\x" ->
          format =
              toggled("Expanded display", format == ResultFormat.EXPANDED, argument)
                  ? ResultFormat.EXPANDED
                  : ResultFormat.TABLE;
      case "\\timing" -> timing = toggled("Timing", timing, argument);
      case "\\pager" -> pages = toggled("The pager", pages, argument);
      case "\\watch" -> watch(argument);
      case "\\q" -> ended = true;
      case "\\?" -> out.print(HELP);
      default ->
          throw new InvalidQueryException(
              "Unknown command %s. Type \\? for help.".formatted(Terminal.escape(words.get(0))));
    }
  }

  private void query(String query) throws InvalidQueryException {
    query(query, pages ? pager : text -> false);
  }

  private void query(String query, Predicate<String> shown) throws InvalidQueryException {
    long start = System.nanoTime();
    StringWriter table = new StringWriter();
    List<String> warnings =
        client.print(query, format, format.isStreamed() ? out : new PrintWriter(table));
    double millis = (System.nanoTime() - start) / 1e6;
    if (!format.isStreamed() && !shown.test(table.toString())) {
      out.print(table);
    }
    SqlClient.requireWritten(out);
    warnings.forEach(err::println);
    if (timing) {
      err.printf(Locale.ROOT, "Time: %,.1f ms%n", millis);
    }
  }

  /** It waits first, as the query has just run. */
  private void watch(String argument) throws InvalidQueryException {
    Matcher given = WATCH.matcher(argument);
    String query = lastQuery;
    if (query == null || !given.matches()) {
      throw new InvalidQueryException(
          "\\watch follows a query, and takes the seconds between its runs and their number.");
    }
    long millis = Math.round(1000 * Double.parseDouble(requireNonNullElse(given.group(1), "2")));
    long times = given.group(2) == null ? Long.MAX_VALUE : Long.parseLong(given.group(2));
    try {
      for (long run = 0; run < times; run++) {
        TimeUnit.MILLISECONDS.sleep(millis);
        err.printf("%n%s%n", Instant.now().truncatedTo(ChronoUnit.SECONDS)).flush();
        query(query, text -> false);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean toggled(String name, boolean on, String argument) throws InvalidQueryException {
    if (!argument.matches("|on|off")) {
      throw new InvalidQueryException(name + " is turned on or off.");
    }
    boolean next = argument.isEmpty() ? !on : argument.equals("on");
    err.println(name + (next ? " is on." : " is off."));
    return next;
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
        .orElseThrow(
            () -> new InvalidQueryException("\\format takes table, expanded, csv or ndjson."));
  }
}
