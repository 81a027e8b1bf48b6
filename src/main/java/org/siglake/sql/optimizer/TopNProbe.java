package org.siglake.sql.optimizer;

import org.apache.calcite.sql.SqlNode;
import org.siglake.sql.plan.scan.RelationScan;

/**
 * A question for the engine, whose answer may spare it most of a scan: do so many rows of a range
 * of times meet a filter?
 *
 * @param scan reads at least the rows of that range
 */
public record TopNProbe(RelationScan scan, String alias, SqlNode filter, long rows) {}
