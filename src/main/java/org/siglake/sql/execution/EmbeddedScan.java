package org.siglake.sql.execution;

import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;
import org.siglake.freshness.TableViews;
import org.siglake.sql.Cost;
import org.siglake.sql.Explanation;
import org.siglake.sql.QueryHandle;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink.Column;
import org.siglake.sql.optimizer.ChosenRows;
import org.siglake.sql.optimizer.ScanOptimizer;
import org.siglake.sql.optimizer.TopNProbe;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.ScanPlan;
import org.siglake.storage.Pin;

/** An answer from files and buffered rows. DuckDB computes it, unless it only has to be fetched. */
public record EmbeddedScan(
    QueryPlan plan,
    ScanOptimizer optimizer,
    LazySession session,
    TableViews views,
    BufferAllocator allocator,
    Executor helpers,
    QueryHandle handle)
    implements Execution {
  @Override
  public List<Column> columns() {
    return Execution.columnsOf(plan);
  }

  @Override
  public Cost cost() {
    return Cost.of(plan.scans(), plan.warnings());
  }

  @Override
  public Explanation explain() {
    return new Explanation(operators(), Explanation.Scan.allOf(plan), cost());
  }

  /** DuckDB cannot plan without the files, and to explain must not fetch any. */
  private String operators() {
    for (ScanPlan scan : plan.scans()) {
      if (!scan.engineFiles().map(scan.view()::localPath).allMatch(Files::exists)) {
        return "The operators are known once the query has fetched its files to this server.\n";
      }
    }
    try (Pin unused = pin(plan.scans())) {
      return session.get().explain(plan);
    }
  }

  private Pin pin(List<ScanPlan> scans) {
    return views.pin(scans.stream().flatMap(ScanPlan::engineFiles).toList(), handle::check);
  }

  private boolean succeeds(TopNProbe probe) {
    try (Pin unused = pin(probe.scan().tables())) {
      return session.get().succeeds(probe, plan);
    }
  }

  @Override
  public QueryOutcome.Stats run(long wanted, Consumer<List<@Nullable Object>> rows) {

    return optimizer
        .chosenRows()
        .flatMap(chosen -> fetch(chosen, wanted, rows))
        .orElseGet(() -> scan(wanted, rows));
  }

  private Optional<QueryOutcome.Stats> fetch(
      ChosenRows chosen, long wanted, Consumer<List<@Nullable Object>> rows) {
    RowFetcher fetcher = new RowFetcher(chosen, allocator, helpers, handle::check);
    return fetcher.run(wanted, rows)
        ? Optional.of(new QueryOutcome.Stats(chosen.count(), fetcher.bytesRead(), 0, "scan"))
        : Optional.empty();
  }

  private QueryOutcome.Stats scan(long wanted, Consumer<List<@Nullable Object>> rows) {
    optimizer.tryOut(this::succeeds);
    EmbeddedEngine.Run run;
    try (Pin unused = pin(plan.scans())) {
      run = session.get().run(plan, wanted, rows);
    }
    if (plan.isAnsweredByMetadata()) {
      return new QueryOutcome.Stats(0, 0, run.bytesSpilled(), "metadata");
    }
    long fileRows = plan.scans().stream().mapToLong(ScanPlan::fileRows).sum();
    return new QueryOutcome.Stats(
        fileRows + run.bufferedRowsRead(), run.bytesRead(), run.bytesSpilled(), "scan");
  }
}
