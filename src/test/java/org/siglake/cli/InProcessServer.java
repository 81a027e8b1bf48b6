package org.siglake.cli;

import java.util.List;
import java.util.Map;

/** Starts a server command in this JVM, as the command line would. */
public record InProcessServer(Map<String, String> addresses, Runnable stop) {
  public static InProcessServer start(List<String> arguments) {
    Object command =
        Main.commandLine(Map.of())
            .parseArgs(arguments.toArray(String[]::new))
            .subcommand()
            .commandSpec()
            .userObject();
    Server server = Server.start((ServerCommand) command);
    return new InProcessServer(server.addresses(), server::close);
  }
}
