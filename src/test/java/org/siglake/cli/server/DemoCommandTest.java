package org.siglake.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.cli.Main;

class DemoCommandTest {
  @Test
  void refusesADirectoryThatHoldsSomething(@TempDir Path directory) throws IOException {
    Files.createFile(directory.resolve("catalog.db"));

    assertThat(refusal(Map.of(), "demo", "--data-dir=" + directory))
        .contains(directory + " is not empty");
  }

  @Test
  void refusesTheWalOfARealServerEvenFromAVariable(@TempDir Path wal) {
    assertThat(refusal(Map.of("SIGLAKE_WAL", wal.toString()), "demo"))
        .contains("does not take --wal");
  }

  private static String refusal(Map<String, String> environment, String... arguments) {
    StringWriter errors = new StringWriter();
    assertThat(
            Main.commandLine(environment).setErr(new PrintWriter(errors, true)).execute(arguments))
        .isEqualTo(2);
    return errors.toString();
  }
}
