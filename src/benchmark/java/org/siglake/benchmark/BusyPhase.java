package org.siglake.benchmark;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Queries while newer rows arrive in the same table, at half the rate of its load.
 *
 * @param interval between two bodies
 */
record BusyPhase(Trial trial, List<Path> bodies, Duration interval) {
  /** The queries count after one part in this many of the period, when the buffer has filled. */
  private static final int LEAD_IN = 5;

  /** A server that takes less than this share of the rows on time has had an easier task. */
  private static final double KEPT_PACE = 0.95;

  static BusyPhase prepare(Trial trial, Duration period) {
    Effort load =
        trial
            .results()
            .find(Subject.SIGLAKE, Effort.class)
            .orElseThrow(
                () -> new IllegalStateException("The top rate is unknown. Run ingest first."));
    Duration interval = Duration.ofNanos((long) (2e9 * load.seconds() / trial.dataset().batches()));
    int batches = 1 + (int) period.dividedBy(interval);
    return new BusyPhase(trial, trial.bodies().following(batches), interval);
  }

  void run(SiglakeClient server, URI ingestAddress) {
    trial.announce(Subject.BUSY, "querying");
    QueryRun quiet = trial.results().find(Subject.SIGLAKE, QueryRun.class).orElseThrow();
    BodyFormat format = trial.dataset().corpus().format();
    Sender sender = new Sender(ingestAddress.resolve(format.siglakeRoute()), format);
    Duration planned = interval.multipliedBy(bodies.size());
    Map<String, Timing> timings = new LinkedHashMap<>();
    long start = System.nanoTime();
    CompletableFuture<Long> end =
        sender.start(bodies, interval).thenApply(sent -> System.nanoTime());
    QueryTimer.inTurn(server, quiet, () -> System.nanoTime() - start < planned.toNanos() / LEAD_IN);
    Effort effort =
        Effort.of(
            server::usage,
            () -> timings.putAll(QueryTimer.inTurn(server, quiet, () -> !end.isDone())));
    long rows = (long) bodies.size() * Dataset.BATCH_ROWS;
    double rate = rows * 1e9 / (end.join() - start);
    double asked = rows * 1e9 / planned.toNanos();
    server.requireCount("events", trial.dataset().rows() + rows);
    String remark =
        String.format(
            Locale.ROOT,
            "%,d rows were sent at %,.0f a second, and taken at %,.0f.%s",
            rows,
            asked,
            rate,
            rate < KEPT_PACE * asked ? " **Ingest fell behind.**" : "");
    trial.results().save(Subject.BUSY, new QueryRun(timings, effort, remark));
  }
}
