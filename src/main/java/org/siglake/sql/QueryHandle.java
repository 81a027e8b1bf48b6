package org.siglake.sql;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.sql.execution.EmbeddedEngine;
import org.siglake.sql.plan.scan.ScanPlan;

/** The way to stop one query, and to learn its cost however it ends. Thread-safe. */
public final class QueryHandle {
  private final Duration timeout;
  private final long startNanos = System.nanoTime();
  private volatile @Nullable String cancellation;
  private volatile boolean outOfMemory;
  private volatile @Nullable Cost cost;
  private volatile List<SourceTable> sources = List.of();

  /** The query's time runs from now. */
  public QueryHandle(Duration timeout) {
    this.timeout = timeout;
  }

  /** Makes the query end soon, with this sentence as its error. */
  public void cancel(String reason) {
    cancellation = reason;
  }

  public boolean isOverdue() {
    return System.nanoTime() - startNanos >= timeout.toNanos();
  }

  /** Throws if the query is cancelled, or its memory or its time is up. */
  public void check() {
    String reason = cancellation;
    if (reason != null) {
      throw ErrorCode.CANCELLED.error(reason);
    }
    if (outOfMemory) {
      throw ErrorCode.OUT_OF_MEMORY.error(EmbeddedEngine.OUT_OF_MEMORY);
    }
    if (isOverdue()) {
      throw ErrorCode.TIMEOUT.error(
          "The query was stopped at the time limit of %d s. Narrow its time range or its joins.",
          timeout.toSeconds());
    }
  }

  /** Known once the query is planned. */
  public Optional<Cost> cost() {
    return Optional.ofNullable(cost);
  }

  /** The tables that the query reads, which are known once it is planned. */
  public List<SourceTable> sources() {
    return sources;
  }

  synchronized void reads(List<ScanPlan> scans) {
    sources =
        Stream.concat(
                sources.stream(), scans.stream().map(scan -> SourceTable.of(scan.view().table())))
            .distinct()
            .toList();
  }

  void stopForMemory() {
    outOfMemory = true;
  }

  boolean mustStop() {
    return cancellation != null || outOfMemory || isOverdue();
  }

  void planned(Cost planned) {
    cost = planned;
  }
}
