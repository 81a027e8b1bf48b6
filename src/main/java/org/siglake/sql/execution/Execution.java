package org.siglake.sql.execution;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.Cost;
import org.siglake.sql.Explanation;
import org.siglake.sql.Query;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink;
import org.siglake.sql.ResultSink.Column;
import org.siglake.sql.plan.QueryPlan;

/** One way to answer a statement that has been planned. Nothing is read until it runs. */
public interface Execution {
  List<Column> columns();

  Cost cost();

  Explanation explain();

  /**
   * Hands over the result's rows, as {@link ResultSink#row} takes them.
   *
   * @param wanted no more rows than this are needed, or {@link Query.Limits#NONE}
   */
  QueryOutcome.Stats run(long wanted, Consumer<List<@Nullable Object>> rows);

  static List<Column> columnsOf(QueryPlan plan) {
    return Streams.zip(plan.columns().stream(), plan.columnTypes().stream(), Column::new).toList();
  }
}
