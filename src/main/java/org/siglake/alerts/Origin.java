package org.siglake.alerts;

import java.util.List;
import org.siglake.mapping.IndexLimit;
import org.siglake.sql.SourceTable;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;

/**
 * Where the values in some alerts came from.
 *
 * @param reach the indexes that they may tell of
 * @param sources the tables as they were read
 */
record Origin(IndexLimit reach, List<SourceTable> sources) {

  /** If not, a label may be the value of a row that has been erased. */
  boolean isIntact(TenantId tenant, Tables tables) {
    return sources.stream().allMatch(source -> source.isIntact(tenant, tables));
  }
}
