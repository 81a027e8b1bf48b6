package org.siglake.datafile;

/**
 * How much work goes into a data file. None of it changes what the file holds.
 *
 * @param maxRowGroupBytes of values, before they are encoded. It bounds the writer's memory.
 */
public record WriteOptions(
    Search search,
    int zstdLevel,
    long maxRowGroupBytes,
    boolean parquetBlooms,
    int minRowsForPrivateColumns) {
  private static final long LEAST_TERM_BYTES = 8L << 20;

  /** To parse the JSON of a few rows costs a query next to nothing. */
  public WriteOptions(Search search, int zstdLevel, long maxRowGroupBytes, boolean parquetBlooms) {
    this(search, zstdLevel, maxRowGroupBytes, parquetBlooms, 8192);
  }

  /** What is built for searches. Group counts are cheap, and every file has them. */
  public enum Search {
    NOTHING,
    /** Blooms, trigrams, and columns for common attributes. */
    FILTERS,
    FILTERS_AND_INVERTED_INDEX
  }

  /** For the tokens of one column, which an outsized row could else make many times its size. */
  public long maxTermBytes() {
    return Math.max(maxRowGroupBytes, LEAST_TERM_BYTES);
  }

  /** A row group is small enough that a query can spread one file over its threads. */
  public boolean fillsRowGroup(int rows, long bytes) {
    return rows >= 65_536 || bytes >= maxRowGroupBytes;
  }
}
