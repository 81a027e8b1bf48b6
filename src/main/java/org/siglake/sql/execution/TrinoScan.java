package org.siglake.sql.execution;

import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.Cost;
import org.siglake.sql.Explanation;
import org.siglake.sql.QueryHandle;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink.Column;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.trino.TrinoClient;
import org.siglake.sql.trino.TrinoStatement;

/**
 * An answer that Trino computes from the committed files.
 *
 * @param sql the plan in Trino's dialect
 * @param partial whether it does not wait for the commit of the newest rows
 */
public record TrinoScan(
    QueryPlan plan, String sql, TrinoClient trino, QueryHandle handle, boolean partial)
    implements Execution {
  private static final String COMMITTED_ONLY =
      "Trino reads the committed rows alone, so the newest rows may be missing.";

  public static TrinoScan of(
      QueryPlan plan, TrinoClient trino, QueryHandle handle, boolean partial) {
    return new TrinoScan(plan, TrinoStatement.write(plan, trino.catalog()), trino, handle, partial);
  }

  @Override
  public List<Column> columns() {
    return Execution.columnsOf(plan);
  }

  @Override
  public Cost cost() {
    return Cost.ofFiles(
        plan.scans(),
        Stream.concat(
                Stream.of(COMMITTED_ONLY).filter(warning -> partial), plan.warnings().stream())
            .toList());
  }

  @Override
  public Explanation explain() {
    List<Explanation.Scan> scans =
        plan.scans().stream()
            .map(scan -> Explanation.Scan.of(scan, 0))
            .sorted(Comparator.comparing(Explanation.Scan::table))
            .toList();
    return new Explanation(sql + "\n", scans, cost());
  }

  @Override
  public QueryOutcome.Stats run(long wanted, Consumer<List<@Nullable Object>> rows) {
    TrinoClient.Run run = trino.run(sql, wanted, handle::check, rows);
    return new QueryOutcome.Stats(run.rowsRead(), run.bytesRead(), run.bytesSpilled(), "trino");
  }
}
