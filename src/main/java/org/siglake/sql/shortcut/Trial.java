package org.siglake.sql.shortcut;

import org.apache.calcite.sql.SqlNode;
import org.siglake.sql.plan.RelationScan;

/**
 * A question for the engine, whose answer may spare it most of a scan: do so many rows of a range
 * of times meet a filter?
 *
 * @param scan reads at least the rows of that range
 */
public record Trial(RelationScan scan, String alias, SqlNode filter, long rows) {}
