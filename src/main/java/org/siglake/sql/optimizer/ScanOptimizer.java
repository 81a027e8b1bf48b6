package org.siglake.sql.optimizer;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.TableReference;

/**
 * Rewrites a plan to read less: only the rows that accelerators allow, columns in the place of
 * JSON, and no row at all that metadata can count. The answer stays the same. Not thread-safe.
 */
public final class ScanOptimizer {
  private final boolean onlyTable;
  private @Nullable TableScanOptimizer outermost;

  /**
   * Rewrites the plan as far as metadata goes.
   *
   * @param wanted no more rows of the result than this are needed
   * @param checkpoint throws if the query must stop
   */
  public ScanOptimizer(QueryPlan plan, long wanted, Runnable checkpoint) {
    this.onlyTable = plan.references().size() == 1;
    int number = 0;
    for (TableReference reference : plan.references()) {
      if (reference.alias().isPresent()) {
        boolean isResult = reference.select().equals(plan.tree());
        TableScanOptimizer scan = new TableScanOptimizer(plan, reference, checkpoint);
        scan.apply(number++, isResult ? wanted : Long.MAX_VALUE);
        outermost = isResult ? scan : outermost;
      }
    }
  }

  /** The result in the values of JSON, if the engine would have nothing to add to it. */
  public Optional<List<List<@Nullable Object>>> knownRows() {
    return outermost == null ? Optional.empty() : outermost.knownRows();
  }

  /** The rows of the result, if the engine would only have to fetch them. */
  public Optional<ChosenRows> chosenRows() {
    return outermost == null || !onlyTable ? Optional.empty() : outermost.chosenRows();
  }

  /**
   * Rewrites it further, if a few probes show that the rows it wants lie at one end of the table.
   */
  public void tryOut(Predicate<TopNProbe> engine) {
    if (outermost != null) {
      outermost.tryOut(engine);
    }
  }
}
