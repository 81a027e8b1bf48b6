package org.siglake.sql;

/**
 * What there is to say about a result besides its rows.
 *
 * @param truncated whether the result had more rows than the query might return
 */
public record QueryOutcome(long rowCount, boolean truncated, Cost cost, Stats stats) {
  /**
   * What running the query took.
   *
   * @param rowsScanned the rows of the files that pruning left, and the buffered rows that were
   *     read
   * @param bytesScanned the bytes that the engine read from disk
   * @param spillBytes the bytes that the engine wrote to disk for want of memory
   * @param servedBy "scan", "trino", or "metadata" if no row had to be read
   */
  public record Stats(long rowsScanned, long bytesScanned, long spillBytes, String servedBy) {}
}
