package org.siglake.freshness;

import org.siglake.datafile.index.RowIndex;
import org.siglake.mapping.TimeRange;

/**
 * One batch of the buffer, of which a query can ask what it asks of a data file.
 *
 * @param bytes its size in the WAL
 */
public record IndexedRows(int rows, long bytes, TimeRange times, RowIndex index) {}
