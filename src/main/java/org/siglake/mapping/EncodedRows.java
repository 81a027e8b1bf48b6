package org.siglake.mapping;

/**
 * Rows on their way from a request to a table: what one frame of the WAL holds.
 *
 * @param arrow one Arrow IPC stream, in the layout of {@link DocumentRows} or of {@link EventRows}
 * @param times {@link TimeRange#ALL} for documents, whose times only a mapping can tell
 */
@SuppressWarnings("ArrayRecordComponent")
public record EncodedRows(byte[] arrow, int count, TimeRange times) {
  public static final int BATCH_ROWS = 2048;
  private static final int BATCH_BYTES = 1024 * 1024;

  /** Whether so many rows or bytes are as much as should be handled in one piece. */
  public static boolean fillsBatch(int rows, long bytes) {
    return rows >= BATCH_ROWS || bytes >= BATCH_BYTES;
  }
}
