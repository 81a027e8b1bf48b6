package org.siglake.jar;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/**
 * Numbers rows so that one small answer shows exactly which are missing or repeated. Thread-safe.
 *
 * <p>A <em>run</em> is what one writer sends, request after request. It repeats a request under its
 * key until it has an answer, so the stored rows of a run are its first ones, each once and without
 * a gap.
 */
final class Ledger {
  static final long RUN_SIZE = 1_000_000_000;

  /** Bulk rows have their number in {@code n}, and OTLP logs in their body. */
  static final String QUERY =
      """
      SELECT n / %1$d AS run, count(*) AS seen, count(DISTINCT n) AS different, max(n %% %1$d) AS highest
      FROM (SELECT n FROM "run-*" UNION ALL SELECT CAST(raw AS bigint) FROM events) AS numbers
      GROUP BY 1"""
          .formatted(RUN_SIZE);

  private final AtomicLong runs = new AtomicLong();
  private final Map<Long, Long> acknowledged = new ConcurrentHashMap<>();
  private final Map<Long, Long> seen = new ConcurrentHashMap<>();

  /** What an answer holds, against what it had to. */
  record Comparison(long stored, long lost, long repeated) {
    boolean isExact() {
      return lost == 0 && repeated == 0;
    }
  }

  /** The number of a new run's first row. */
  long startRun() {
    return runs.getAndIncrement() * RUN_SIZE;
  }

  /** A row has been acknowledged, as have all of its run before it. */
  void acknowledge(long row) {
    acknowledged.put(row / RUN_SIZE, row % RUN_SIZE + 1);
  }

  long acknowledgedRows() {
    return acknowledged.values().stream().mapToLong(Long::longValue).sum();
  }

  /** How many rows of each run have been acknowledged or seen so far. */
  Map<Long, Long> promised() {
    Map<Long, Long> promised = new HashMap<>(seen);
    acknowledged.forEach((run, rows) -> promised.merge(run, rows, Math::max));
    return promised;
  }

  /** Asks a server that is to have every row by now. */
  Comparison compare(TestServer server) {
    return compare(promised(), server.sql(QUERY));
  }

  /**
   * Holds an answer to {@link #QUERY} to the rows of each run that were due before it was asked.
   */
  Comparison compare(Map<Long, Long> due, JsonNode answer) {
    Map<Long, Long> expected = new HashMap<>(due);
    long stored = 0;
    long different = 0;
    for (JsonNode run : answer.get("rows")) {
      long length = run.get("highest").asLong() + 1;
      expected.merge(run.get("run").asLong(), length, Math::max);
      seen.merge(run.get("run").asLong(), length, Math::max);
      stored += run.get("seen").asLong();
      different += run.get("different").asLong();
    }
    long lost = expected.values().stream().mapToLong(Long::longValue).sum() - different;
    return new Comparison(stored, lost, stored - different);
  }
}
