package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;

/** The jar on a file system of 100 MB, which takes root to mount. */
@Tag("services")
class FullDiskIT {
  private static final int BATCH_ROWS = 200;
  private static final String COUNT = "SELECT count(*) FROM events";

  @TempDir Path directory;
  private Path disk;

  @BeforeEach
  void mount() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "Mounting takes root.");
    disk = Files.createDirectory(directory.resolve("data"));
    run("mount", "-t", "tmpfs", "-o", "size=100m", "tmpfs", disk.toString());
  }

  @AfterEach
  void unmount() throws IOException {
    if (disk != null) {
      run("umount", disk.toString());
    }
  }

  @Test
  void diskThatIngestHasFilledRecoversByItselfAndTakesManyTimesItsSize() throws IOException {
    AtomicLong acknowledged = new AtomicLong();
    // Each request compresses to half, but a file holds their noise once.
    String body = noise(new Random(1));
    try (JarServer ingest = JarServer.launch(directory, "ingest-server")) {
      HttpResponse<String> answer = fill(ingest, () -> body, acknowledged);
      assertThat(expect(429, answer).toString()).contains("--min-free-bytes");
      assertThat(disk.toFile().getUsableSpace()).isGreaterThan(20 << 20);
      expect(503, TestServer.get(ingest.ingestUrl() + "/readyz"));
      assertThat(ingest.metric("siglake_wal_free_bytes"))
          .isLessThan(ingest.metric("siglake_wal_floor_bytes"));
      ingest.terminate();
    }

    try (JarServer server = JarServer.launch(directory, "serve")) {
      long fitted = acknowledged.get();
      assertThat(server.number(COUNT)).isEqualTo(fitted);
      // A sender that retries at once takes each byte as soon as it is freed.
      await()
          .atMost(Duration.ofMinutes(2))
          .pollInterval(Duration.ofMillis(1))
          .until(
              () -> {
                assertThat(send(server, body, acknowledged).statusCode()).isIn(200, 429);
                return acknowledged.get() > 3 * fitted;
              });
      expect(200, TestServer.get(server.queryUrl() + "/readyz"));
      assertThat(server.number(COUNT)).isEqualTo(acknowledged.get());
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> TestServer.get(server.ingestUrl() + "/readyz").statusCode() == 200);
      assertThat(server.output()).doesNotContain("No space left");
    }
  }

  @Test
  void drainLeavesRoomWhenItsFilesAreAsLargeAsTheWal() throws IOException {
    Random random = new Random(1);
    AtomicLong acknowledged = new AtomicLong();
    try (JarServer ingest = JarServer.launch(directory, "ingest-server")) {
      expect(429, fill(ingest, () -> noise(random), acknowledged));
      ingest.terminate();
    }

    try (JarServer server = JarServer.launch(directory, "serve")) {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () -> server.metric("siglake_compactor_committed_rows_total") == acknowledged.get());
      assertThat(server.number(COUNT)).isEqualTo(acknowledged.get());
      assertThat(server.output()).doesNotContain("No space left");
    }
  }

  @Test
  void mistypedIndexLeavesRoomForTheOthers() throws IOException {
    try (JarServer server = JarServer.launch(directory, "serve")) {
      String body =
          bulkBody(Collections.nCopies(1000, "{\"message\":\"" + "x".repeat(500) + "\"}"));
      HttpResponse<String> answer = server.postIngest("/evnets/_bulk", body);
      while (answer.statusCode() == 200) {
        answer = server.postIngest("/evnets/_bulk", body);
      }

      assertThat(expect(429, answer).toString()).contains("evnets");
      server.bulkCommitted("events", List.of("{}"));
      expect(200, TestServer.get(server.ingestUrl() + "/readyz"));
    }
  }

  /** Rows of 1 kB, in hexadecimal. */
  private static String noise(Random random) {
    List<String> rows = new ArrayList<>();
    byte[] noise = new byte[500];
    for (int row = 0; row < BATCH_ROWS; row++) {
      random.nextBytes(noise);
      rows.add("{\"message\":\"" + HexFormat.of().formatHex(noise) + "\"}");
    }
    return bulkBody(rows);
  }

  /** Returns the first refusal. */
  private static HttpResponse<String> fill(
      TestServer server, Supplier<String> bodies, AtomicLong acknowledged) {
    HttpResponse<String> answer;
    do {
      answer = send(server, bodies.get(), acknowledged);
    } while (answer.statusCode() == 200);
    return answer;
  }

  private static HttpResponse<String> send(
      TestServer server, String body, AtomicLong acknowledged) {
    HttpResponse<String> answer = server.postIngest("/events/_bulk", body);
    acknowledged.addAndGet(answer.statusCode() == 200 ? BATCH_ROWS : 0);
    return answer;
  }

  private static void run(String... command) throws IOException {
    assertThat(JarServer.run(new ProcessBuilder(command).redirectErrorStream(true)))
        .isEqualTo(new JarServer.Run(0, ""));
  }
}
