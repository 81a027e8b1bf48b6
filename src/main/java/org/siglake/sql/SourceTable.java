package org.siglake.sql;

import org.siglake.mapping.IndexId;
import org.siglake.table.TableState;
import org.siglake.table.commit.PendingDeletes;

/**
 * A table that a query has read.
 *
 * @param erasures how many commits had erased rows of it by then
 */
public record SourceTable(IndexId indexId, String uuid, long erasures) {
  public static SourceTable of(TableState table) {
    return new SourceTable(table.id(), table.uuid(), table.watermark(PendingDeletes.ERASURES));
  }
}
