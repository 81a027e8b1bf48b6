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
    PrintWriter printer = new PrintWriter(out, true);
    int status =
        Main.commandLine(Map.of())
            .setOut(printer)
            .setErr(printer)
            .execute(arguments.toArray(String[]::new));
    assertThat(status).as(out::toString).isZero();
    return out.toString();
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
