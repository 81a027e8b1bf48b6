package org.siglake.shippers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.TestServer;

/**
 * Debian's syslog-ng follows a file and sends it here. Its packages are installed, or unpacked in
 * the directory that {@code SIGLAKE_TEST_SYSLOG_NG} names.
 */
@Tag("services")
class SyslogNgTest {
  private static final Path ROOT =
      Path.of(System.getenv().getOrDefault("SIGLAKE_TEST_SYSLOG_NG", "/"));
  private static final String CONFIG =
      """
      @version: current
      @include "%s/usr/share/syslog-ng/include/scl/elasticsearch/elastic-http.conf"
      log {
        source { file("%s" flags(no-parse)); };
        destination { elasticsearch-http(url("%s/_bulk") index("events") type("")); };
      };
      """;

  @TempDir Path directory;

  @Test
  void deliversEachLineOnce() throws IOException {
    List<String> lines = LogFile.lines();
    try (TestServer server = TestServer.start(directory.resolve("data"))) {
      Process syslogNg = ship(Files.write(directory.resolve("app.log"), lines), server);
      try {
        await()
            .atMost(Duration.ofMinutes(2))
            .until(
                () ->
                    !syslogNg.isAlive()
                        || server.metric("siglake_ingest_rows_total") >= lines.size());
      } finally {
        syslogNg.destroy();
        syslogNg.onExit().join();
      }

      assertThat(server.column("SELECT raw FROM events"))
          .as(Files.readString(directory.resolve("syslog-ng.out")))
          .containsExactlyInAnyOrderElementsOf(lines);
    }
  }

  private Process ship(Path log, TestServer server) throws IOException {
    Path config =
        Files.writeString(
            directory.resolve("syslog-ng.conf"), CONFIG.formatted(ROOT, log, server.ingestUrl()));
    Path libraries = ROOT.resolve("usr/lib/syslog-ng");
    ProcessBuilder builder =
        new ProcessBuilder(
            ROOT.resolve("usr/sbin/syslog-ng").toString(),
            "--foreground",
            "--stderr",
            "--no-caps",
            "--cfgfile=" + config,
            "--module-path=" + modules(libraries),
            "--persist-file=" + directory.resolve("persist"),
            "--pidfile=" + directory.resolve("pid"),
            "--control=" + directory.resolve("control"));
    builder.environment().put("LD_LIBRARY_PATH", libraries.toString());
    return builder
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("syslog-ng.out").toFile())
        .start();
  }

  /** They are in a directory that is named after the version. */
  private static Path modules(Path libraries) throws IOException {
    try (var entries = Files.list(libraries)) {
      return entries
          .filter(entry -> Files.exists(entry.resolve("libhttp.so")))
          .findAny()
          .orElseThrow();
    }
  }
}
