package org.siglake.shippers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.TestServer;

/** Real loggers, which {@code node} finds by {@code NODE_PATH}, are given only an address. */
@Tag("services")
class NodeLoggersTest {
  @TempDir Path directory;
  private List<String> lines;
  private TestServer server;
  private Process node;

  @BeforeEach
  void start() throws IOException {
    lines = LogFile.lines();
    server = TestServer.start(directory.resolve("data"));
  }

  @AfterEach
  void stop() {
    if (node != null) {
      node.destroyForcibly().onExit().join();
    }
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          winston.cjs       | SELECT raw FROM "logs-*"
          pino.cjs          | SELECT raw FROM pino
          opentelemetry.cjs | SELECT raw FROM events
          pino-loki.cjs     | SELECT json_value(raw, '$.msg') FROM loki WHERE detected_level = 'info'
          """)
  void deliversEachLineOnceAndEndsWithoutAnError(String program, String query) throws Exception {
    run(program);

    assertEachLineArrivesOnce(query);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "protobuf"})
  void winstonLokiDeliversEachLineOnce(String encoding) throws Exception {
    run("winston-loki.cjs", encoding);

    assertEachLineArrivesOnce(
        "SELECT raw FROM loki WHERE source = 'winston' AND detected_level = 'info'");
  }

  @Test
  void pinoSendsAgainWhatWasRefused() throws Exception {
    // The WAL cannot be written while a file stands where the lane belongs.
    Path lanes = Files.createDirectories(directory.resolve("data/wal/lanes/default"));
    Path obstacle = Files.createFile(lanes.resolve("pino"));
    run("pino.cjs");

    String metrics = server.addresses().get("metrics") + "/metrics";
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> TestServer.get(metrics).body().contains("_bulk"));
    Files.delete(obstacle);

    assertEachLineArrivesOnce("SELECT raw FROM pino");
  }

  private void run(String program, String... arguments) throws IOException {
    Path file = directory.resolve("lines.json");
    Files.writeString(file, TestServer.JSON.writeValueAsString(lines));
    node =
        new ProcessBuilder(
                ObjectArrays.concat(
                    new String[] {
                      "node", copy(program).toString(), server.ingestUrl(), file.toString()
                    },
                    arguments,
                    String.class))
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("node.out").toFile())
            .start();
  }

  private void assertEachLineArrivesOnce(String query) throws Exception {
    assertThat(node.waitFor(1, TimeUnit.MINUTES)).as("whether it ended").isTrue();
    assertThat(node.exitValue()).as(Files.readString(directory.resolve("node.out"))).isZero();
    assertThat(server.column(query)).containsExactlyInAnyOrderElementsOf(lines);
  }

  private Path copy(String program) throws IOException {
    try (InputStream source = NodeLoggersTest.class.getResourceAsStream(program)) {
      return Files.write(directory.resolve(program), source.readAllBytes());
    }
  }
}
