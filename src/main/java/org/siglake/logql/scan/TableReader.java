package org.siglake.logql.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;
import org.siglake.logql.pipeline.Entry;
import org.siglake.mapping.EventTime;
import org.siglake.query.QueryCall;
import org.siglake.sql.LogTable;
import org.siglake.sql.Period;
import org.siglake.sql.Query;
import org.siglake.sql.ResultSink;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;

/** Runs a plan's queries, and the stages that are left on their rows. Not thread-safe. */
record TableReader(QueryCall call, TablePlan plan, Projection projection) {
  TableReader(QueryCall call, TablePlan plan) {
    this(call, plan, Projection.of(plan.labels(), plan.demand()));
  }

  /** In no order. */
  void each(Period period, Consumer<Entry> visitor) {
    run(lines(period), row -> passing(row).ifPresent(visitor));
  }

  /** The lines of some times, from one end on. */
  void atTimes(NavigableSet<Long> times, boolean oldestFirst, Consumer<Entry> visitor) {
    SqlNodeList list =
        new SqlNodeList(
            times.stream().map(nanos -> Trees.number(nanos, SqlParserPos.ZERO)).toList(),
            SqlParserPos.ZERO);
    SelectBuilder select =
        lines(new Period(times.first(), times.last() + 1))
            .where(Trees.call(SqlStdOperatorTable.IN, plan.table().nanos(), list));
    run(plan.table().inOrder(select, oldestFirst), row -> passing(row).ifPresent(visitor));
  }

  /** The first rows that SQL finds from one end, each as its time and a way to its line. */
  void first(
      Period period,
      boolean oldestFirst,
      int rows,
      BiConsumer<Long, Supplier<Optional<Entry>>> visitor) {
    run(
        plan.table().inOrder(lines(period), oldestFirst).limit(rows),
        row -> visitor.accept(nanosOf(row), () -> passing(row)));
  }

  /** The time of the row that has so many before it, from one end. */
  OptionalLong timeAfter(Period period, boolean oldestFirst, int rows) {
    List<Long> times = new ArrayList<>();
    run(
        plan.table().inOrder(lines(period), oldestFirst).offset(rows).limit(1),
        row -> times.add(nanosOf(row)));
    return times.stream().mapToLong(Long::longValue).findFirst();
  }

  /** Gives lines that are alike as one, where the stages that are left cannot tell them apart. */
  void tally(Period period, Buckets buckets, boolean withBytes, Tally visitor) {
    if (plan.demand().line() || projection.hasAllAttributes()) {
      tallyEach(period, withBytes, visitor);
    } else {
      tallyGroups(period, buckets, withBytes, visitor);
    }
  }

  private void tallyEach(Period period, boolean withBytes, Tally visitor) {
    if (!withBytes) {
      each(period, entry -> visitor.add(entry, 1, 0));
    } else if (plan.demand().line()) {
      each(period, entry -> visitor.add(entry, 1, entry.line().getBytes(UTF_8).length));
    } else {
      run(
          lines(period).column(lineBytes(), "bytes"),
          row ->
              passing(row)
                  .ifPresent(entry -> visitor.add(entry, 1, number(Iterables.getLast(row)))));
    }
  }

  private void tallyGroups(Period period, Buckets buckets, boolean withBytes, Tally visitor) {
    LogTable table = plan.table();
    SelectBuilder select =
        plan.restrict(buckets.isOne() ? table.rows(period) : table.rowsAround(period));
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
          long nanos =
              buckets.isOne()
                  ? period.from()
                  : EventTime.toNanos(Instant.parse(String.valueOf(Iterables.getLast(row)))) + 1;
          Entry entry = projection.entry(nanos, "", row);
          if (number(row.get(width)) > 0
              && nanos >= period.from()
              && nanos < period.to()
              && plan.passes(entry)) {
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
}
