package org.siglake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.siglake.client.InvalidQueryException;
import org.siglake.client.QueryResult;
import org.siglake.client.ResultFormat;
import org.siglake.client.SqlClient;
import org.siglake.client.Terminal;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.SiglakeException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "sql", description = "Runs a query and prints its result.", sortOptions = false)
final class SqlCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "QUERY",
      description = "The query. Without it, the query is read from standard input.")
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

  @Mixin private ClientOptions client;

  @Override
  public Integer call() throws IOException {
    PrintWriter err = spec.commandLine().getErr();
    try {
      QueryResult result = new SqlClient(client.endpoint(endpoint, "--endpoint")).run(queryText());
      PrintWriter out = spec.commandLine().getOut();
      format.print(result, out);
      result.warnings().forEach(err::println);
      if (out.checkError()) {
        throw new SiglakeException(ErrorCode.INTERNAL, "Not all of the result could be written.");
      }
      return 0;
    } catch (InvalidQueryException e) {
      err.println(e.getMessage());
      return 1;
    } finally {
      err.flush();
    }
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
    if (text == null && !Terminal.isStandardInput()) {
      // Some editors put a byte-order mark before a saved query.
      text = new String(System.in.readAllBytes(), UTF_8).replaceFirst("^\ufeff", "");
    }
    if (text == null || text.isBlank()) {
      throw new ParameterException(
          spec.commandLine(),
          "Give a query, as in: siglake sql 'SELECT count(*) FROM events', or pipe one in.");
    }
    return text;
  }
}
