package org.siglake.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.cli.Main;
import picocli.CommandLine;

class StartUpLinesTest {
  @Test
  void compactorStatesTheRetentionInForce(@TempDir Path directory) {
    StringWriter out = new StringWriter();
    CommandLine main =
        Main.commandLine(Map.of("SIGLAKE_DEFAULT_RETENTION", "30d"))
            .setOut(new PrintWriter(out, true));
    main.parseArgs("compactor", "--data-dir=" + directory, "--metrics-port=0");
    ServerCommand command = main.getSubcommands().get("compactor").getCommand();

    try (Server server = Server.start(command)) {
      command.announce(server);
    }

    assertThat(out.toString()).containsPattern("\n  retention rows stay for 30d");
  }
}
