package org.siglake.sql;

import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.duckdb.Session;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.ScanPlan;

/** An answer that the embedded DuckDB computes from files and buffered rows. */
record EmbeddedScan(QueryPlan plan, Session session) implements Execution {
  @Override
  public List<String> columns() {
    return plan.columns();
  }

  @Override
  public Cost cost() {
    return Cost.of(plan.scans(), plan.warnings());
  }

  @Override
  public Explanation explain() {
    List<Explanation.Scan> scans =
        plan.scans().stream()
            .map(Explanation.Scan::of)
            .sorted(
                Comparator.comparing(Explanation.Scan::table)
                    .thenComparing(Explanation.Scan::fileRows))
            .toList();
    return new Explanation(session.explain(plan), scans, cost());
  }

  @Override
  public QueryOutcome.Stats run(long wanted, Consumer<List<@Nullable Object>> rows) {
    Session.Run run = session.run(plan, wanted, rows);
    long fileRows = plan.scans().stream().mapToLong(ScanPlan::fileRows).sum();
    return new QueryOutcome.Stats(
        fileRows + run.bufferedRowsRead(), run.bytesRead(), run.bytesSpilled(), "scan");
  }
}
