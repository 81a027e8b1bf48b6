package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.JarServer;

/** A stopping server ends its last commits while the JVM's other shutdown hooks run. */
@Tag("services")
class ShutdownIT {
  private static final int SENDERS = 4;
  private static final List<String> ROW = List.of("{\"message\":\"disk full\"}");

  @Test
  void logsNoErrorWhenTheLastCommitDeletesAnOldMetadataFile(@TempDir Path directory)
      throws IOException {
    ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
    try (JarServer server = JarServer.launch(directory, "serve")) {
      for (int commit = 0; commit < 30; commit++) {
        server.bulkCommitted("events", ROW);
      }
      for (int sender = 0; sender < SENDERS; sender++) {
        senders.submit(
            () -> {
              while (true) {
                server.bulkCommitted("events", ROW);
              }
            });
      }
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> server.metric("siglake_compactor_committed_rows_total") > 50);

      server.terminate();

      assertThat(server.output()).doesNotContain("ERROR", "Exception");
    } finally {
      senders.shutdownNow();
    }
  }
}
