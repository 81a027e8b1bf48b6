package org.siglake.sql.duckdb;

import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.dialect.QueryWriter;
import org.siglake.sql.dialect.SqlBuffer;
import org.siglake.sql.duckdb.memory.AnswerColumns;
import org.siglake.sql.plan.NamedColumns;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.RelationScan;
import org.siglake.sql.plan.Summary;
import org.siglake.sql.shortcut.Trial;

/** Writes a plan, or a trial of it, as a statement for DuckDB. */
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

  /** Writes a query for whether a trial succeeds. */
  void write(Trial trial) {
    out.append("SELECT count(*) = " + trial.rows() + " FROM (SELECT 1");
    filtered(trial.scan(), trial.alias(), trial.filter());
    out.append(" LIMIT " + trial.rows() + ")");
  }

  private void table(RelationScan scan) {
    Summary summary = scan.summary();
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
