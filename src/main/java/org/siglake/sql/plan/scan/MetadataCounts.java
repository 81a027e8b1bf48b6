package org.siglake.sql.plan.scan;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a query only counts, and that metadata has counted for it. They join the rows that are
 * still scanned, each of which has the weight 1, and the query adds up weights instead of counting.
 *
 * @param key the one column or attribute, besides the time, whose value the query uses
 * @param filter what the scanned rows must meet, under the table's alias
 */
public record MetadataCounts(
    @Nullable FieldReference key, List<Entry> entries, String alias, @Nullable SqlNode filter) {
  public static final String WEIGHT = "$weight";

  /**
   * So many rows that the query cannot tell apart.
   *
   * @param key as text
   */
  public record Entry(long micros, @Nullable String key, long weight) {}
}
