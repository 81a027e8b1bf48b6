package org.siglake.shippers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.TestServer;

/** A real {@code rsyslogd} with {@code omelasticsearch} follows a file and sends it here. */
@Tag("services")
class RsyslogTest {
  private static final String CONFIG =
      """
      global(workDirectory="%s" localHostname="web-1" net.enableDNS="off")
      module(load="imfile")
      module(load="omelasticsearch")
      input(type="imfile" file="%s" tag="app" ruleset="ship")
      ruleset(name="ship") {
        action(type="omelasticsearch" server="127.0.0.1" serverport="%s" %s)
      }
      """;

  @TempDir Path directory;
  private List<String> lines;
  private TestServer server;
  private Process rsyslog;

  @BeforeEach
  void start() throws IOException {
    lines = LogFile.lines();
    server = TestServer.start(directory.resolve("data"));
  }

  @AfterEach
  void stop() {
    if (rsyslog != null) {
      rsyslog.destroyForcibly().onExit().join();
    }
    server.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "searchType=\"\"", "bulkmode=\"on\""})
  void deliversALogFileWithNothingMissing(String options) throws IOException {
    ship(options);

    assertEachLineArrivesOnce();
    assertThat(server.column("SELECT DISTINCT host FROM events")).containsExactly("web-1");
    assertThat(
            server.number(
                "SELECT count(*) FROM events"
                    + " WHERE timestamp = attr_get(attributes, 'timegenerated')::timestamptz"))
        .isEqualTo(lines.size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"bulkmode=\"off\"", "bulkmode=\"on\""})
  void sendsAgainWhatWasRefusedWith429(String mode) throws IOException {
    // The WAL cannot be written while a file stands where the lane belongs.
    Path lanes = Files.createDirectories(directory.resolve("data/wal/lanes/default"));
    Path obstacle = Files.createFile(lanes.resolve("events"));
    ship(mode + " action.resumeRetryCount=\"-1\" action.resumeInterval=\"1\"");

    String metrics = server.addresses().get("metrics") + "/metrics";
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> TestServer.get(metrics).body().contains("status=\"429\""));
    Files.delete(obstacle);

    assertEachLineArrivesOnce();
  }

  private void ship(String options) throws IOException {
    Path log = Files.write(directory.resolve("app.log"), lines);
    int port = URI.create(server.ingestUrl()).getPort();
    Path config =
        Files.writeString(
            directory.resolve("rsyslog.conf"),
            CONFIG.formatted(directory, log, port, "searchIndex=\"events\" " + options));
    rsyslog =
        new ProcessBuilder("rsyslogd", "-n", "-iNONE", "-f", config.toString())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("rsyslog.out").toFile())
            .start();
  }

  private void assertEachLineArrivesOnce() throws IOException {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> !rsyslog.isAlive() || server.metric("siglake_ingest_rows_total") >= lines.size());
    assertThat(server.column("SELECT raw FROM events"))
        .as(Files.readString(directory.resolve("rsyslog.out")))
        .containsExactlyInAnyOrderElementsOf(lines);
  }
}
