package org.siglake.sql.duckdb;

import static java.util.Objects.requireNonNull;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.dialect.QueryWriter;
import org.siglake.sql.dialect.SqlBuffer;
import org.siglake.sql.duckdb.function.DuckDbDialect;
import org.siglake.sql.duckdb.function.Quoting;
import org.siglake.sql.duckdb.memory.AnswerColumns;
import org.siglake.sql.optimizer.TopNProbe;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.MetadataCounts;
import org.siglake.sql.plan.scan.RelationScan;

/** Writes one statement for DuckDB: a plan, a probe of it, or the positions of its rows. */
final class StatementWriter {
  private static final String POSITION = "$position";

  private final SqlBuffer out = new SqlBuffer();
  private final QueryPlan plan;
  private final ScanWriter scans;
  private final AnswerColumns answer;
  private final QueryWriter queries;

  StatementWriter(QueryPlan plan, ScanWriter scans, AnswerColumns answer) {
    this.plan = plan;
    this.scans = scans;
    this.answer = answer;
    this.queries = new QueryWriter(out, new DuckDbDialect(plan.tree(), answer), plan, this::table);
  }

  /** The plan's query, cut to a number of rows unless that is the largest long. */
  SqlBuffer query(String prefix, long maxRows) {
    out.append(prefix + "SELECT " + answer.selectList() + " FROM (SELECT * FROM ");
    queries.subquery(plan.tree());
    out.append(maxRows == Long.MAX_VALUE ? "" : " LIMIT " + maxRows);
    return out.append(") AS result" + answer.names());
  }

  /** A query for whether a probe succeeds. */
  SqlBuffer probe(TopNProbe probe) {
    out.append("SELECT count(*) = " + probe.rows() + " FROM (SELECT 1");
    filtered(probe.scan(), probe.alias(), probe.filter());
    return out.append(" LIMIT " + probe.rows() + ")");
  }

  /**
   * A query for the positions of the rows of one file that meet the plan's WHERE. With no file it
   * has no rows, but its types are checked all the same.
   */
  SqlBuffer positions(String prefix) {
    RelationScan scan = plan.scan(plan.references().get(0).table()).orElseThrow();
    out.append(prefix + "SELECT " + Quoting.name(POSITION));
    out.append(" FROM " + scans.withPositions(scan, POSITION));
    out.append(" AS " + Quoting.name(scan.tables().get(0).view().id().value()));
    queries.clause(" WHERE ", requireNonNull(((SqlSelect) plan.tree()).getWhere()));
    return out;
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
