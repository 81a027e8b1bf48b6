package org.siglake.sql.duckdb;

import static java.util.Objects.requireNonNull;

import org.apache.calcite.sql.SqlSelect;
import org.siglake.sql.dialect.ExpressionWriter;
import org.siglake.sql.dialect.SqlBuffer;
import org.siglake.sql.duckdb.function.DuckDbDialect;
import org.siglake.sql.duckdb.function.Quoting;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.NamedColumns;
import org.siglake.sql.plan.scan.RelationScan;

/** Writes the query for the positions of the rows of one file that meet a plan's WHERE. */
final class PositionWriter {
  private static final String POSITION = "$position";

  private PositionWriter() {}

  /** With no file, the query has no rows, but its types are checked all the same. */
  static void write(SqlBuffer sql, QueryPlan plan, ScanWriter scans) {
    SqlSelect select = (SqlSelect) plan.tree();
    RelationScan scan = plan.scan(plan.references().get(0).table()).orElseThrow();
    String table = Quoting.name(scan.tables().get(0).view().id().value());
    sql.append(
        "SELECT "
            + Quoting.name(POSITION)
            + " FROM "
            + scans.with(NamedColumns.in(plan)).withPositions(scan, POSITION)
            + " AS "
            + table
            + " WHERE ");
    new ExpressionWriter(
            sql,
            new DuckDbDialect(select, null),
            subquery -> {
              throw new IllegalArgumentException("A row's predicate has no subquery");
            })
        .write(requireNonNull(select.getWhere()));
  }
}
