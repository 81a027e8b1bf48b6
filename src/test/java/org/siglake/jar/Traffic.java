package org.siglake.jar;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.MoreExecutors;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Numbered rows, sent to whichever ingester is next, and queries that count them. Thread-safe. */
final class Traffic implements AutoCloseable {
  static final int BATCH_ROWS = 50;
  static final List<String> INDEXES = List.of("run-a", "run-b");

  private static final String COUNT =
      "{\"query\": \"SELECT count(n) AS seen, count(DISTINCT n) AS different FROM \\\"run-*\\\"\"}";

  final Set<Long> acknowledged = ConcurrentHashMap.newKeySet();
  final AtomicInteger unacknowledged = new AtomicInteger();
  final AtomicInteger answered = new AtomicInteger();
  final AtomicInteger unanswered = new AtomicInteger();
  final List<Duration> refusals = new CopyOnWriteArrayList<>();
  final List<String> faults = new CopyOnWriteArrayList<>();

  private final List<JarServer> ingesters;
  private final List<JarServer> queryServers;
  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
  private long batches;
  private int queries;
  private long highestCount;

  /** Looks into the lists anew for each request. */
  Traffic(List<JarServer> ingesters, List<JarServer> queryServers) {
    this.ingesters = ingesters;
    this.queryServers = queryServers;
    threads.scheduleWithFixedDelay(
        () -> attempt(this::send, unacknowledged), 0, 200, TimeUnit.MILLISECONDS);
    threads.scheduleWithFixedDelay(
        () -> attempt(this::count, unanswered), 0, 500, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofMinutes(2));
  }

  /** A batch that fails is not sent again, so no row has an excuse for being there twice. */
  private void send() {
    long batch = batches++;
    List<String> rows =
        LongStream.range(batch * BATCH_ROWS, (batch + 1) * BATCH_ROWS)
            .mapToObj(n -> "{\"n\":" + n + "}")
            .toList();
    ingesters.get((int) (batch % 2)).bulk(INDEXES.get((int) (batch / 2 % 2)), rows);
    acknowledged.add(batch);
  }

  private void count() {
    Stopwatch time = Stopwatch.createStarted();
    HttpResponse<String> answer = queryServers.get(queries++ % 2).postQuery("/api/v1/sql", COUNT);
    if (answer.statusCode() == 503) {
      refusals.add(time.elapsed());
      return;
    }
    JsonNode row = TestServer.expect(200, answer).at("/rows/0");
    long seen = row.get("seen").asLong();
    if (seen != row.get("different").asLong() || seen < highestCount) {
      faults.add("After a count of " + highestCount + ": " + answer.body());
    }
    highestCount = Math.max(highestCount, seen);
    answered.incrementAndGet();
  }

  private void attempt(Runnable request, AtomicInteger serverIsGone) {
    try {
      request.run();
    } catch (UncheckedIOException e) {
      serverIsGone.incrementAndGet();
    } catch (RuntimeException | AssertionError e) {
      faults.add(e.toString());
    }
  }
}
