package org.siglake.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.siglake.testing.Api;
import org.siglake.testing.TestServer;

/** Sends numbered rows in the background, and knows how many have been acknowledged. */
final class Load implements AutoCloseable {
  private static final int BATCH = 20;

  /** How far it runs ahead of a backup. A slow machine would else get ever more to copy. */
  private static final int LEAD = 500 * BATCH;

  private final AtomicInteger acknowledged = new AtomicInteger();
  private volatile int limit = LEAD;
  private final CompletableFuture<Void> sender;
  private volatile boolean stopping;

  Load(TestServer server) {
    sender =
        CompletableFuture.runAsync(
            () -> {
              while (!stopping) {
                LockSupport.parkNanos(5_000_000);
                int first = acknowledged.get();
                if (first >= limit) {
                  continue;
                }
                List<String> rows =
                    IntStream.range(first, first + BATCH)
                        .mapToObj("{\"message\": \"%d\"}"::formatted)
                        .toList();
                if (first % (25 * BATCH) == 0) {
                  server.bulkCommitted("events", rows);
                } else {
                  server.bulk("events", rows);
                }
                acknowledged.addAndGet(BATCH);
              }
            },
            work -> new Thread(work, "load").start());
  }

  /** Waits until there are more than there were. */
  int acknowledged() {
    int earlier = acknowledged.get();
    limit = earlier + LEAD;
    await().atMost(Duration.ofMinutes(1)).until(() -> acknowledged.get() > earlier + 30 * BATCH);
    return acknowledged.get();
  }

  /**
   * Once all is committed, the server has each of the first rows, and no row twice. Gives their
   * number.
   */
  static long assertHas(TestServer server, int rows) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                new Api(server, "any")
                    .get("lanes").findValuesAsString("state").stream()
                        .noneMatch("draining"::equals));
    long all = server.number("SELECT count(*) FROM events");
    assertThat(server.number("SELECT count(DISTINCT raw) FROM events")).isEqualTo(all);
    assertThat(server.number("SELECT count(*) FROM events WHERE CAST(raw AS BIGINT) < " + rows))
        .isEqualTo(rows);
    assertThat(new Api(server, "any").get("lost-rows")).isEmpty();
    return all;
  }

  @Override
  public void close() {
    stopping = true;
    sender.join();
  }
}
