package org.siglake.datafile;

import org.siglake.datafile.parquet.PageEncoder;

/**
 * How much work goes into a data file. None of it changes what the file holds.
 *
 * @param maxRowGroupBytes of values, before they are encoded. It also bounds the memory of the
 *     writer.
 */
public record WriteOptions(
    Search search,
    Effort effort,
    long maxRowGroupBytes,
    boolean parquetBlooms,
    int minRowsForPrivateColumns) {
  private static final long LEAST_TERM_BYTES = 8L << 20;

  /** To parse the JSON of a few rows costs a query next to nothing. */
  public WriteOptions(Search search, Effort effort, long maxRowGroupBytes, boolean parquetBlooms) {
    this(search, effort, maxRowGroupBytes, parquetBlooms, 8192);
  }

  /** How hard text is compressed. */
  public enum Effort {
    QUICK,
    THOROUGH
  }

  /** What is built for searches. Group counts are cheap, and every file has them. */
  public enum Search {
    NOTHING,
    /** Token filters, trigrams, and columns for common attributes. */
    FILTERS,
    FILTERS_AND_INVERTED_INDEX
  }

  /** For the tokens of one column, which an outsized row could else make many times its size. */
  public long maxTermBytes() {
    return Math.max(maxRowGroupBytes, LEAST_TERM_BYTES);
  }

  /** Whether rows are as many as are encoded at once. */
  public boolean fillsSlice(int rows, long bytes) {
    return rows >= PageEncoder.PAGE_ROWS || bytes >= maxRowGroupBytes / 8;
  }

  /**
   * A row group is small enough that a query can spread one file over its threads.
   *
   * @param heldBytes what its writer holds of it, which a merge does for several files at once
   */
  public boolean fillsRowGroup(int rows, long bytes, long heldBytes) {
    return rows >= 65_536 || bytes >= maxRowGroupBytes || heldBytes >= maxRowGroupBytes / 4;
  }
}
