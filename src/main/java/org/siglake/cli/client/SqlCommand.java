package org.siglake.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.siglake.client.EscapingWriter;
import org.siglake.client.ResultFormat;
import org.siglake.client.SqlClient;
import org.siglake.client.Terminal;
import org.siglake.client.prompt.Prompt;
import org.siglake.client.prompt.SqlSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "sql",
    description = "Runs queries and prints their results, or opens a prompt.",
    sortOptions = false)
public final class SqlCommand implements ClientCommand {
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "QUERY",
      description = "Statements to run. Without it, they come from a pipe or from a prompt.")
  private @Nullable String query;

  @Option(
      names = "--format",
      defaultValue = "table",
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  private ResultFormat format;

  @Option(
      names = "--endpoint",
      defaultValue = "http://localhost:8089",
      paramLabel = "URL",
      description = "The server's query address. Default: ${DEFAULT-VALUE}.")
  private String endpoint;

  @Option(
      names = "--allow-partial",
      description = "Take an answer without the rows that the server cannot read now.")
  private boolean allowPartial;

  @Mixin private ClientOptions client;

  @Option(
      names = "--history-file",
      paramLabel = "FILE",
      description = "Where the prompt keeps its history. Default: ~/.siglake_history.")
  private Path historyFile = Path.of(System.getProperty("user.home"), ".siglake_history");

  @Override
  public Integer call() throws IOException {
    SqlClient server = new SqlClient(client.endpoint(endpoint, "--endpoint"), allowPartial);
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter results =
        Terminal.isStandardOutput() ? new PrintWriter(new EscapingWriter(out)) : out;
    SqlSession session = new SqlSession(server, format, results, spec.commandLine().getErr());
    if (query == null && Terminal.isStandardInput()) {
      Prompt.open(server, session, historyFile);
      return 0;
    }
    return session.run(queryText()) ? 0 : 1;
  }

  private String queryText() throws IOException {
    String text = query;
    // The JVM has decoded the argument by the locale. A search for what is left would find nothing.
    if (text != null && text.contains("\ufffd")) {
      throw new ParameterException(
          spec.commandLine(),
          "The query has characters that this locale cannot decode."
              + " Set LC_ALL=C.UTF-8, or pipe the query in.");
    }
    if (text == null) {
      // Some editors put a byte-order mark before a saved query.
      text = new String(System.in.readAllBytes(), UTF_8).replaceFirst("^\ufeff", "");
    }
    if (text.isBlank()) {
      throw new ParameterException(
          spec.commandLine(),
          "Give a query, as in: siglake sql 'SELECT count(*) FROM events', or pipe one in.");
    }
    return text;
  }
}
