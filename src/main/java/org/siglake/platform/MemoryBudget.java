package org.siglake.platform;

import org.siglake.errors.SiglakeException;
import org.springframework.util.unit.DataSize;

/**
 * The resident memory a process may use, and each consumer's share of it.
 *
 * <p>A fixed part goes to what cannot be capped: classes, compiled code, thread stacks and native
 * libraries. The heap, Arrow and DuckDB divide the rest.
 */
public record MemoryBudget(DataSize limit) {
  public static final DataSize MINIMUM = DataSize.ofMegabytes(768);

  private static final long RUNTIME_BYTES = DataSize.ofMegabytes(352).toBytes();

  public MemoryBudget {
    if (limit.compareTo(MINIMUM) < 0) {
      throw SiglakeException.invalid(
          "%d MiB is too little memory: a server needs at least %d MiB."
              .formatted(limit.toMegabytes(), MINIMUM.toMegabytes()));
    }
  }

  /** The Java heap. */
  public long heapBytes() {
    return percent(47);
  }

  /** The Arrow buffers of requests and queries, outside the heap. */
  public long arrowBytes() {
    return percent(15);
  }

  /** DuckDB's {@code memory_limit}, outside the heap. */
  public long engineBytes() {
    return percent(28);
  }

  /** The part of the heap that holds requests on their way to the WAL. */
  public long ingestBytes() {
    return heapBytes() * 2 / 5;
  }

  /** The part of the heap that keeps mapped WAL rows from one query to the next. */
  public long bufferCacheBytes() {
    return heapBytes() / 6;
  }

  /** The part of the heap that holds the keys by which a repeated row is known. */
  public long keyBytes() {
    return heapBytes() / 8;
  }

  /**
   * The Arrow buffers that the drain fills before it writes Parquet files. It has a share of its
   * own, so that no query can starve it.
   */
  public long drainBytes() {
    return percent(7);
  }

  /** How many threads the drain may use when it is behind. Each needs room for a usual commit. */
  public int drainThreads() {
    long affordable = drainBytes() / DataSize.ofMegabytes(56).toBytes();
    return (int) Math.max(1, Math.min(affordable, Runtime.getRuntime().availableProcessors()));
  }

  /** The values of one row group. Merges have 3% to hold one and to read their files. */
  public long rowGroupBytes() {
    return Math.min(percent(2), DataSize.ofMegabytes(32).toBytes());
  }

  /** The part of the heap that holds the pages of the files in a merge. */
  public long mergeBytes() {
    return heapBytes() / 6;
  }

  /** The most text in one row of an answer, which the heap holds whole. */
  public long answerRowBytes() {
    return heapBytes() / 5;
  }

  private long percent(int percent) {
    return (limit.toBytes() - RUNTIME_BYTES) / 100 * percent;
  }
}
