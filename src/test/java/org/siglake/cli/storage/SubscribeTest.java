package org.siglake.cli.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.cli.Main;
import org.siglake.testing.TestServer;

class SubscribeTest {
  @TempDir Path directory;

  private record Run(int status, List<String> rows, String errors) {}

  private Run subscribe(Writer output, String... flags) {
    List<String> call =
        new ArrayList<>(
            List.of(
                "subscribe",
                "--once",
                "--data-dir=" + directory,
                "--cursor-file=" + directory.resolve("cursor")));
    call.addAll(List.of(flags));
    StringWriter errors = new StringWriter();
    int status =
        Main.commandLine(Map.of())
            .setOut(new PrintWriter(output))
            .setErr(new PrintWriter(errors, true))
            .execute(call.toArray(String[]::new));
    return new Run(status, output.toString().lines().toList(), errors.toString());
  }

  @Test
  void printsNdjsonResumesAndKeepsItsPlaceWhenTheOutputFails() throws IOException {
    try (TestServer server = TestServer.start(directory)) {
      server.bulkCommitted(
          "events",
          List.of(
              "{\"@timestamp\":\"2025-12-31T23:59:59Z\"}",
              "{\"@timestamp\":\"2026-01-01T00:00:00Z\",\"message\":\"a\\nb\",\"n\":1}"));
      assertThat(subscribe(new StringWriter(), "--table=events", "--since=2026-01-01").rows())
          .map(TestServer.JSON::readTree)
          .containsExactly(server.sql("SELECT * FROM events LIMIT 1").at("/rows/0"));

      server.bulkCommitted(
          "events", List.of("{\"@timestamp\":\"2001-01-01T00:00:00Z\",\"message\":\"late\"}"));
    }
    Writer closed = Writer.nullWriter();
    closed.close();
    assertThat(subscribe(closed, "--table=events").errors()).contains("Standard output is closed");
    assertThat(subscribe(new StringWriter(), "--table=events", "--since=2026-01-01").rows())
        .singleElement()
        .asString()
        .contains("\"late\"");
  }

  @Test
  void leavesAloneAFileThatIsNoCursor() throws IOException {
    TestServer.start(directory).close();
    Path file = Files.writeString(directory.resolve("cursor"), "notes");

    Run run = subscribe(new StringWriter(), "--table=events");
    assertThat(run.status()).isOne();
    assertThat(run.errors()).contains("is not a cursor");
    assertThat(file).hasContent("notes");
  }
}
