package org.siglake.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.siglake.cli.Main;
import org.siglake.cli.server.Server;
import org.siglake.cli.server.ServerCommand;
import org.springframework.boot.SpringApplication;

/** The command line, in this JVM and with no variables set. */
public final class Commands {
  private Commands() {}

  /** Runs a command that must succeed, and returns what it prints. */
  public static String run(List<String> arguments) {
    StringWriter out = new StringWriter();
    int status = execute(arguments, out, out);
    assertThat(status).as(out::toString).isZero();
    return out.toString();
  }

  public record Run(int status, String out, String err) {}

  /** Runs a command that may fail. */
  public static Run attempt(List<String> arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    return new Run(execute(arguments, out, err), out.toString(), err.toString());
  }

  public static int execute(List<String> arguments, StringWriter out, StringWriter err) {
    return Main.commandLine(Map.of())
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(arguments.toArray(String[]::new));
  }

  /** What a server command would start. */
  static SpringApplication application(List<String> arguments) {
    Object command =
        Main.commandLine(Map.of())
            .parseArgs(arguments.toArray(String[]::new))
            .subcommand()
            .commandSpec()
            .userObject();
    return Server.application((ServerCommand) command);
  }
}
