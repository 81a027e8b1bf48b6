package org.siglake.sql;

import java.util.Comparator;
import java.util.List;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.ScanPlan;

/**
 * How a query would be answered.
 *
 * @param plan its steps, one a line, each above the indented ones that feed it
 * @param scans one for each reference to a table
 */
public record Explanation(String plan, List<Scan> scans, Cost cost) {
  /** What pruning has left of a table. */
  public record Scan(
      String table, int filesConsidered, int filesToScan, long fileRows, long maxBufferedRows) {
    public static List<Scan> allOf(QueryPlan plan) {
      return plan.scans().stream()
          .map(scan -> of(scan, scan.buffer().maxRowCount()))
          .sorted(Comparator.comparing(Scan::table).thenComparing(Scan::fileRows))
          .toList();
    }

    public static Scan of(ScanPlan scan, long maxBufferedRows) {
      return new Scan(
          scan.view().id().value(),
          scan.view().files().size(),
          scan.files().size(),
          scan.fileRows(),
          maxBufferedRows);
    }
  }
}
