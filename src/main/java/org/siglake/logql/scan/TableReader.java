package org.siglake.logql.scan;

import java.util.ArrayList;
import java.util.function.Consumer;
import org.siglake.logql.pipeline.Entry;
import org.siglake.mapping.EventTime;
import java.time.Instant;
import java.util.stream.IntStream;
import com.google.common.collect.Iterables;
import java.util.List;
import org.siglake.sql.LogTable;
import org.jspecify.annotations.Nullable;
import java.util.Objects;
import java.util.Optional;
import org.siglake.sql.Period;
import org.siglake.sql.Query;
import org.siglake.query.QueryCall;
import org.siglake.sql.ResultSink;
import org.siglake.sql.tree.SelectBuilder;
import org.apache.calcite.sql.SqlNode;
import org.siglake.logql.pipeline.Stage;
import org.siglake.sql.tree.Trees;
import static java.nio.charset.StandardCharsets.UTF_8;

/** Runs a plan's queries, and the stages that are left on their rows. Not thread-safe. */
record TableReader(QueryCall call, TablePlan plan, Projection projection) {
  private static final int FIRST_PAGE_FACTOR = 2;
  private static final int GROWTH = 8;
  private static final int LARGEST_PAGE = 32_768;

  TableReader(QueryCall call, TablePlan plan) {
    this(call, plan, Projection.of(plan.labels(), plan.demand()));
  }

  /** In no order. */
  void each(Period period, Consumer<Entry> visitor) {
    run(lines(period), row -> passing(row).ifPresent(visitor));
  }

  /** Offers lines from one end of a period on, until no later one can be among the best. */
  void offer(Period period, BestEntries best) {
    long size = best.limit() + 1L;
    if (plan.rest().stream().anyMatch(Stage::dropsLines)) {
      size *= FIRST_PAGE_FACTOR;
    }
    for (Period left = best.narrow(period); !left.isEmpty(); size = Math.min(size * GROWTH, LARGEST_PAGE)) {
      Page page = new Page(best);
      run(plan.table().inOrder(lines(left), best.oldestFirst()).limit(size), page);
      if (page.rows < size || best.isFullBefore(page.nanos)) {
        page.flush();
        return;
      }
      // The page may end among the rows of one time, so the next starts with that time.
      boolean stuck = page.nanos == (best.oldestFirst() ? left.from() : left.to() - 1) && size == LARGEST_PAGE;
      if (stuck) {
        each(new Period(page.nanos, page.nanos + 1), best::offer);
      }
      int skip = stuck ? 1 : 0;
      left = best.narrow(best.oldestFirst() ? new Period(page.nanos + skip, left.to()) : new Period(left.from(), page.nanos + 1 - skip));
    }
  }

  /** Gives lines that are alike as one, where the stages that are left cannot tell them apart. */
  void tally(Period period, Buckets buckets, boolean withBytes, Tally visitor) {
    if (plan.demand().line() || projection.hasAllAttributes()) {
      SelectBuilder select = lines(period);
      if (withBytes && !plan.demand().line()) {
        select.column(lineBytes(), "bytes");
      }
      run(select, row -> passing(row).ifPresent(entry -> visitor.add(entry, 1, !withBytes ? 0 : plan.demand().line() ? entry.line().getBytes(UTF_8).length : number(Iterables.getLast(row)))));
      return;
    }
    LogTable table = plan.table();
    SelectBuilder select = plan.restrict(buckets.isOne() ? table.rows(period) : table.rowsAround(period));
    List<SqlNode> keys = projection.values();
    int width = keys.size();
    IntStream.range(0, width).forEach(key -> select.key(keys.get(key), "$" + key));
    select.column(SelectBuilder.countOfRows(), "rows");
    if (withBytes) {
      select.column(Trees.call("sum", lineBytes()), "bytes");
    }
    if (!buckets.isOne()) {
      select.key(table.bucket(buckets.originMicros(), buckets.widthMicros()), "bucket");
    }
    run(
        select,
        row -> {
          long nanos = buckets.isOne() ? period.from() : EventTime.toNanos(Instant.parse(String.valueOf(Iterables.getLast(row)))) + 1;
          Entry entry = projection.entry(nanos, "", row);
          if (number(row.get(width)) > 0 && nanos >= period.from() && nanos < period.to() && plan.passes(entry)) {
            visitor.add(entry, number(row.get(width)), withBytes ? number(row.get(width + 1)) : 0);
          }
        });
  }

  private SqlNode lineBytes() {
    return Trees.call("octet_length", plan.table().line());
  }

  private SelectBuilder lines(Period period) {
    SelectBuilder select = plan.restrict(plan.table().rows(period));
    List<SqlNode> values = projection.values();
    IntStream.range(0, values.size()).forEach(at -> select.column(values.get(at), "$" + at));
    select.column(plan.table().nanos(), "$nanos");
    return plan.demand().line() ? select.column(plan.table().line(), "$line") : select;
  }

  private long nanosOf(List<@Nullable Object> row) {
    return number(row.get(projection.width()));
  }

  private Optional<Entry> passing(List<@Nullable Object> row) {
    String line = plan.demand().line() ? Objects.toString(row.get(projection.width() + 1), "") : "";
    return Optional.of(projection.entry(nanosOf(row), line, row)).filter(plan::passes);
  }

  private void run(SelectBuilder select, ResultSink sink) {
    call.run(new Query.Compiled(select.build()), sink);
  }

  private static long number(@Nullable Object value) {
    return value == null ? 0 : ((Number) value).longValue();
  }

  /** Holds back the lines of the latest time, which may have more on the next page. */
  private final class Page implements ResultSink {
    private final BestEntries best;
    private final List<Entry> ofLatestTime = new ArrayList<>();
    private long rows;
    private long nanos;

    Page(BestEntries best) {
      this.best = best;
    }

    @Override
    public void row(List<@Nullable Object> row) {
      if (rows++ > 0 && nanosOf(row) != nanos) {
        flush();
      }
      nanos = nanosOf(row);
      if (!best.isFullBefore(nanos) && ofLatestTime.size() < best.limit()) {
        passing(row).ifPresent(ofLatestTime::add);
      }
    }

    void flush() {
      ofLatestTime.forEach(best::offer);
      ofLatestTime.clear();
    }
  }
}
