package org.siglake.cli.client;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import org.siglake.client.Terminal;
import org.siglake.client.lines.LinePrinter;
import org.siglake.client.lines.LogServer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What the commands that print rows as lines have in common. */
final class LineOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  @Parameters(
      paramLabel = "SEARCH",
      description = "As in the search box: 'level:error timeout'. Default: every row.")
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--index",
      defaultValue = "*",
      paramLabel = "ID",
      description = "A table, or a pattern such as 'app-*'. Default: all.")
  private String index;

  @Option(
      names = "--format",
      defaultValue = "text",
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  private LinePrinter.Format format;

  @Option(
      names = "--color",
      defaultValue = "auto",
      paramLabel = "WHEN",
      description = "Colour by level: auto, always or never. Default: on a terminal.")
  private When colour;

  @Option(
      names = "--endpoint",
      defaultValue = "http://localhost:8089",
      paramLabel = "URL",
      description = "The server's query address. Default: ${DEFAULT-VALUE}.")
  private String endpoint;

  private enum When {
    AUTO,
    ALWAYS,
    NEVER
  }

  String index() {
    return index;
  }

  String search() {
    String search = String.join(" ", words);
    // The JVM has decoded the arguments by the locale. What is left would find nothing.
    if (search.contains("\ufffd")) {
      throw new ParameterException(
          spec.commandLine(),
          "The search has characters that this locale cannot decode. Set LC_ALL=C.UTF-8.");
    }
    return search;
  }

  LogServer server(ClientOptions client) {
    return new LogServer(client.endpoint(endpoint, "--endpoint"), spec.commandLine().getErr());
  }

  LinePrinter printer() {
    boolean terminal = Terminal.isStandardOutput();
    boolean wanted = terminal && Strings.isNullOrEmpty(System.getenv("NO_COLOR"));
    return new LinePrinter(
        spec.commandLine().getOut(),
        format,
        terminal,
        colour == When.AUTO ? wanted : colour == When.ALWAYS);
  }

  int count(String flag, int value, int most) {
    if (value < 0 || value > most) {
      throw new ParameterException(
          spec.commandLine(), "Invalid value for %s: give 0 to %s.".formatted(flag, most));
    }
    return value;
  }
}
