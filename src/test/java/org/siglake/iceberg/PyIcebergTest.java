package org.siglake.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.GatheredFiles;
import org.siglake.testing.PyIceberg;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Reads tables on S3 with PyIceberg, in the Python that SIGLAKE_TEST_PYTHON names. */
@Tag("services")
class PyIcebergTest {

  @TempDir Path directory;

  @Test
  void readsAPromotedAndMergedTableThroughTheRestCatalog() throws IOException {
    Services services = new Services();
    try (TestServer before = TestServer.start(directory, services.flags())) {
      before.bulkCommitted("events", documents(0));
      before.bulkCommitted("events", documents(1));
    }
    String[] flags = services.flags("--promote-attr=status:status:int", "--merge-quiet-secs=1");
    try (TestServer server = TestServer.start(directory, flags)) {
      server.bulkCommitted("events", documents(2));
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(500))
          .until(
              () -> server.sql("SELECT raw FROM events").at("/cost/files_considered").asInt() == 1);

      assertThat(PyIceberg.read(server, "true", directory))
          .hasSize(300)
          .containsExactlyInAnyOrderElementsOf(server.sql("SELECT * FROM events").get("rows"));
      assertThat(PyIceberg.read(server, "status = 503", directory))
          .hasSize(75)
          .containsExactlyInAnyOrderElementsOf(
              server.sql("SELECT * FROM events WHERE status = 503").get("rows"));
    }
  }

  @Test
  void readsGatheredFilesWithEqualRows() throws IOException {
    try (TestServer server =
        TestServer.start(directory, new Services().flags(GatheredFiles.FLAGS))) {
      GatheredFiles.load(server, "events");

      assertThat(PyIceberg.read(server, "true", directory)).hasSize(GatheredFiles.ROWS);
      assertThat(
              PyIceberg.read(server, "source = 'service-3'", directory)
                  .valueStream()
                  .map(JsonNode::toString)
                  .sorted())
          .isNotEmpty()
          .containsExactlyElementsOf(
              server
                  .sql("SELECT * FROM events WHERE source = 'service-3'")
                  .get("rows")
                  .valueStream()
                  .map(JsonNode::toString)
                  .sorted()
                  .toList());
    }
  }

  private static List<String> documents(int batch) {
    String document =
        "{\"@timestamp\":\"2026-10-01T12:00:00.%06dZ\",\"message\":\"支付 %1$d\",\"status\":%d}";
    return IntStream.range(batch * 100, batch * 100 + 100)
        .mapToObj(n -> document.formatted(n, 500 + n % 4))
        .toList();
  }
}
