package org.siglake.sql.duckdb;

import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.dialect.QueryWriter;
import org.siglake.sql.dialect.SqlBuffer;
import org.siglake.sql.duckdb.function.DuckDbDialect;
import org.siglake.sql.duckdb.function.Quoting;
import org.siglake.sql.duckdb.memory.AnswerColumns;
import org.siglake.sql.optimizer.TopNProbe;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.MetadataCounts;
import org.siglake.sql.plan.scan.NamedColumns;
import org.siglake.sql.plan.scan.RelationScan;

/** Writes a plan, or a probe of it, as a statement for DuckDB. */
final class StatementWriter {
  private final SqlBuffer out;
  private final QueryPlan plan;
  private final ScanWriter scans;
  private final AnswerColumns answer;
  private final QueryWriter queries;

  StatementWriter(SqlBuffer out, QueryPlan plan, ScanWriter scans, AnswerColumns answer) {
    this.out = out;
    this.plan = plan;
    this.scans = scans.with(NamedColumns.in(plan));
    this.answer = answer;
    this.queries = new QueryWriter(out, new DuckDbDialect(plan.tree(), answer), plan, this::table);
  }

  /** Writes the plan's query, cut to a number of rows unless that is the largest long. */
  void write(long maxRows) {
    out.append("SELECT " + answer.selectList() + " FROM (SELECT * FROM ");
    queries.subquery(plan.tree());
    out.append(maxRows == Long.MAX_VALUE ? "" : " LIMIT " + maxRows);
    out.append(") AS result" + answer.names());
  }

  /** Writes a query for whether a probe succeeds. */
  void write(TopNProbe probe) {
    out.append("SELECT count(*) = " + probe.rows() + " FROM (SELECT 1");
    filtered(probe.scan(), probe.alias(), probe.filter());
    out.append(" LIMIT " + probe.rows() + ")");
  }

  private void table(RelationScan scan) {
    MetadataCounts summary = scan.summary();
    if (summary == null) {
      out.append(scans.sql(scan));
      return;
    }
    out.append("(" + scans.summarySql(scan, summary));
    if (!scan.readsNothing() || summary.entries().isEmpty()) {
      out.append(" UNION ALL SELECT *, 1");
      filtered(scan, summary.alias(), summary.filter());
    }
    out.append(")");
  }

  private void filtered(RelationScan scan, String alias, @Nullable SqlNode filter) {
    out.append(" FROM " + scans.sql(scan) + " AS " + Quoting.name(alias));
    queries.clause(" WHERE ", filter);
  }
}
