package org.siglake.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.GatheredFiles;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Reads tables on S3 with PyIceberg, in the Python that SIGLAKE_TEST_PYTHON names. */
@Tag("services")
class PyIcebergTest {
  private static final Path SCRIPT =
      Path.of("src/test/resources/org/siglake/catalog/read_events.py");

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

      assertThat(read(server, "true"))
          .hasSize(300)
          .containsExactlyInAnyOrderElementsOf(server.sql("SELECT * FROM events").get("rows"));
      assertThat(read(server, "status = 503"))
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

      assertThat(read(server, "true")).hasSize(GatheredFiles.ROWS);
      assertThat(
              read(server, "source = 'service-3'").valueStream().map(JsonNode::toString).sorted())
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

  private JsonNode read(TestServer server, String filter) throws IOException {
    String python = System.getenv().getOrDefault("SIGLAKE_TEST_PYTHON", "python3");
    Path errors = directory.resolve("python.log");
    ProcessBuilder builder =
        new ProcessBuilder(python, SCRIPT.toString(), server.queryUrl() + "/iceberg", filter)
            .redirectError(errors.toFile());
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME", directory.toString(),
                "AWS_ACCESS_KEY_ID", System.getProperty("aws.accessKeyId"),
                "AWS_SECRET_ACCESS_KEY", System.getProperty("aws.secretAccessKey"),
                "AWS_EC2_METADATA_DISABLED", "true"));
    Process process = builder.start();
    byte[] rows = process.getInputStream().readAllBytes();
    assertThat(process.onExit().join().exitValue()).as(Files.readString(errors)).isZero();
    return TestServer.JSON.readTree(rows);
  }
}
