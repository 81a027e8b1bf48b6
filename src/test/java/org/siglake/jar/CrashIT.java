package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;

/**
 * Stops the real jar in the ways that machines do. Its many starts keep it out of the default run.
 */
@Tag("services")
class CrashIT {
  private static final int WRITERS = 4;
  private static final int ROWS_PER_REQUEST = 50;

  @TempDir Path directory;

  @Test
  void everyAcknowledgedRowIsThereOnceAfterKillsDuringIngest() throws Exception {
    Random random = new Random(9);
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    AtomicInteger next = new AtomicInteger();
    for (int life = 0; life < 3; life++) {
      try (JarServer server =
          JarServer.launch(
              directory, "serve", "--wal-max-events=300", "--commit-max-bytes=64KiB")) {
        assertHoldsEachOnce(server, acknowledged);
        ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
        for (int i = 0; i < WRITERS; i++) {
          writers.execute(() -> writeUntilTheServerDies(server, next, acknowledged));
        }
        int target = acknowledged.size() + 2000 + random.nextInt(2000);
        await()
            .atMost(Duration.ofMinutes(1))
            .pollInterval(Duration.ofMillis(5))
            .until(
                () ->
                    acknowledged.size() > target
                        && server.metric("siglake_compactor_commits_total") > 1);
        server.kill();
        writers.shutdown();
        assertThat(writers.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
      }
    }
    assertThat(JarServer.run(directory, "compactor", "--once").status()).isZero();
    try (JarServer committedOnly = JarServer.launch(directory, "query-server")) {
      assertHoldsEachOnce(committedOnly, acknowledged);
    }
  }

  @Test
  void anotherProcessLeavesAnActiveSegmentAloneAndSigtermSealsIt() throws IOException {
    Path lane = directory.resolve("data/wal/lanes/default/events");
    try (JarServer server =
        JarServer.launch(directory, "ingest-server", "--wal-max-age-secs=3600")) {
      server.bulk("events", List.of("{}"));
      assertThat(JarServer.run(directory, "compactor", "--once"))
          .isEqualTo(new JarServer.Run(0, ""));
      assertThat(lane.resolve("active")).isNotEmptyDirectory();

      server.terminate();
      assertThat(lane.resolve("active")).isEmptyDirectory();
      assertThat(lane.resolve("sealed")).isNotEmptyDirectory();
      assertThat(server.output()).doesNotContain("WARN", "ERROR");
    }
  }

  private static void writeUntilTheServerDies(
      TestServer server, AtomicInteger next, Set<String> acknowledged) {
    while (true) {
      int first = next.getAndAdd(ROWS_PER_REQUEST);
      List<String> numbers =
          IntStream.range(first, first + ROWS_PER_REQUEST).mapToObj(Integer::toString).toList();
      try {
        server.bulk("events", numbers.stream().map(n -> "{\"message\":" + n + "}").toList());
      } catch (UncheckedIOException killed) {
        return;
      }
      acknowledged.addAll(numbers);
    }
  }

  private static void assertHoldsEachOnce(TestServer server, Set<String> acknowledged) {
    String joined = server.column("SELECT coalesce(string_agg(raw, ','), '') FROM events").get(0);
    List<String> stored = List.of(joined.split(","));
    Set<String> distinct = new HashSet<>(stored);
    assertThat(stored.size()).as("rows, against distinct rows").isEqualTo(distinct.size());
    assertThat(acknowledged.stream().filter(n -> !distinct.contains(n))).as("lost rows").isEmpty();
  }
}
