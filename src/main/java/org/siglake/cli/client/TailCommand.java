package org.siglake.cli.client;

import org.siglake.client.lines.LogTail;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "tail",
    description = "Prints the rows of a server as they arrive.",
    sortOptions = false)
public final class TailCommand implements ClientCommand {
  @Option(
      names = {"-n", "--lines"},
      defaultValue = "10",
      paramLabel = "NUMBER",
      description = "Start with so many of the newest rows. Default: ${DEFAULT-VALUE}.")
  private int recent;

  @Mixin private LineOptions lines;
  @Mixin private ClientOptions client;

  @Override
  public Integer call() {
    try {
      new LogTail(lines.server(client), lines.printer(), lines.index(), lines.search())
          .follow(lines.count("--lines", recent, LogTail.MAX_ROWS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return 0;
  }
}
