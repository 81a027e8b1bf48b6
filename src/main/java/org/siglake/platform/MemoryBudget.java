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

  static final long RUNTIME_BYTES = DataSize.ofMegabytes(352).toBytes();

  /** What the heap is divided among. A process with every role may fill them all at once. */
  public enum HeapShare {
    /** Requests on their way to the WAL. */
    INGEST(400),
    /** Mapped WAL rows, from one query to the next. */
    BUFFER_CACHE(150),
    /** The keys by which a repeated row is known. */
    DEDUP_KEYS(125),
    /** The pages of the files in a merge. */
    MERGE(120),
    /** Rows that wait for the readers of live tails. */
    LIVE_TAILS(85),
    /** The footers and accelerators of data files. */
    FILE_INDEXES(80),
    /** The bodies of requests to the query port. */
    QUERY_BODIES(40);

    private final int perMille;

    HeapShare(int perMille) {
      this.perMille = perMille;
    }
  }

  public MemoryBudget {
    if (limit.compareTo(MINIMUM) < 0) {
      throw SiglakeException.invalid(
          "%d MiB is too little memory: a server needs at least %d MiB.",
          limit.toMegabytes(), MINIMUM.toMegabytes());
    }
  }

  /** The Java heap. */
  public long heapBytes() {
    return percent(47);
  }

  /** The most of the heap that one request may take to put its answer together. */
  public long answerBytes() {
    return heapBytes() / 5;
  }

  /** The Arrow buffers of requests and queries, outside the heap. */
  public long arrowBytes() {
    return percent(15);
  }

  /** DuckDB's {@code memory_limit}, outside the heap. */
  public long engineBytes() {
    return percent(28);
  }

  /** The most that one user of the heap may hold. */
  public long bytesFor(HeapShare share) {
    return heapBytes() * share.perMille / 1000;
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

  /**
   * The values of one row group. Its writer holds three eighths of that, and a merge has up to
   * eight.
   */
  public long rowGroupBytes() {
    return Math.min(percent(2), DataSize.ofMegabytes(32).toBytes());
  }

  /**
   * The most text in one row of an answer. It is no share: the heap holds such a row for an
   * instant, and its query gets 503 if there is no room just then.
   */
  public long answerRowBytes() {
    return heapBytes() / 5;
  }

  private long percent(int percent) {
    return (limit.toBytes() - RUNTIME_BYTES) / 100 * percent;
  }
}
