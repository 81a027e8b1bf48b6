package org.siglake.query.tail;

import static java.util.Objects.requireNonNull;
import static org.siglake.sql.LogQuery.SEQ;

import com.google.common.collect.Lists;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.TimeRange;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.query.QueryCall;
import org.siglake.search.Filter;
import org.siglake.search.Target;
import org.siglake.search.ValueTest;
import org.siglake.sql.LogQuery;
import org.siglake.sql.LogQuery.Order;
import org.siglake.sql.Query;
import org.siglake.sql.ResultSink;

/** The queries behind one answer to a reader. Not thread-safe. */
final class TailPoll {
  private static final long NO_ROW = -1;
  private static final List<String> COLUMNS =
      List.of(LogQuery.TIME, SEQ, LevelDetector.COLUMN, "*");

  private final QueryCall call;
  private final TailQuery query;
  private final Clock clock;
  private final Set<String> warnings = new LinkedHashSet<>();

  TailPoll(QueryCall call, TailQuery query, Clock clock) {
    this.call = call;
    this.query = query;
    this.clock = clock;
  }

  /** The newest rows by event time, of those that have arrived so far. */
  TailPage first() {
    long newest = newest(NO_ROW);
    RowCollector rows = new RowCollector(seq -> true);
    run(
        matching(NO_ROW, newest, new LogQuery.Rows(COLUMNS, Order.NEWEST_FIRST), query.limit()),
        rows);
    return page(Lists.reverse(rows.rows()), 0, false, new TailCursor(newest));
  }

  /** Every row that had its number before the given time is visible by now. */
  TailPage after(TailCursor cursor, Instant settled) {
    long newest = newest(cursor.floor());
    if (newest == cursor.floor()) {
      return page(List.of(), 0, false, cursor);
    }
    cursor.mark(newest, clock.instant());
    long seen = cursor.seenBelow(Long.MAX_VALUE);
    NavigableSet<Long> waiting =
        new TreeSet<>(numbers(matching(cursor.floor(), newest, seqs(), seen + query.limit() + 1)));
    waiting.removeIf(cursor::hasSeen);
    long skipped = waiting.size() > query.limit() ? skipEarliest(waiting, cursor) : 0;
    RowCollector rows = new RowCollector(waiting::contains);
    if (!waiting.isEmpty()) {
      LogQuery.Rows whole = new LogQuery.Rows(COLUMNS, Order.EARLIEST_ARRIVAL_FIRST);
      run(matching(waiting.first() - 1, waiting.last(), whole, seen + waiting.size()), rows);
    }
    rows.rows().forEach(row -> cursor.see(RowCollector.number(row.get(SEQ))));
    waiting.removeIf(cursor::hasSeen);
    cursor.settle(settled, waiting.isEmpty() ? newest : waiting.first() - 1);
    if (cursor.trim()) {
      warnings.add("Rows come so fast that one which a slower ingest server took may be missed.");
    }
    return page(rows.rows(), skipped, !waiting.isEmpty(), cursor);
  }

  /** Leaves as many as the limit, and counts all rows before those that the reader has not had. */
  private long skipEarliest(NavigableSet<Long> waiting, TailCursor cursor) {
    long last = cursor.floor();
    while (waiting.size() > query.limit()) {
      last = requireNonNull(waiting.pollFirst());
    }
    long all =
        numbers(matching(cursor.floor(), last, new LogQuery.Counts(null, List.of()), 1)).get(0);
    long skipped = all - cursor.seenBelow(last + 1);
    cursor.skipTo(last);
    // Rows that the reader has had may have been deleted since.
    return Math.max(1, skipped);
  }

  /** Of all rows, so that the floor rises even if none matches. */
  private long newest(long floor) {
    LogQuery all =
        new LogQuery(query.tables(), TimeRange.ALL, between(floor, Long.MAX_VALUE), "", seqs(), 1);
    return numbers(all).stream().findFirst().orElse(floor);
  }

  private Query.Statement matching(long after, long last, LogQuery.Result result, long limit) {
    LogQuery rows =
        new LogQuery(
            query.tables(), TimeRange.ALL, between(after, last), query.search(), result, limit);
    return query.condition().isEmpty()
        ? rows
        : new Query.Narrowed(rows, query.condition().get().get());
  }

  private static Filter between(long after, long last) {
    ValueTest.Bound lower = new ValueTest.Bound(Long.toString(after), false);
    ValueTest.Bound upper = new ValueTest.Bound(Long.toString(last), true);
    return new Filter.Term(new Target.Field(SEQ), new ValueTest.Range(lower, upper));
  }

  private static LogQuery.Rows seqs() {
    return new LogQuery.Rows(List.of(SEQ), Order.LATEST_ARRIVAL_FIRST);
  }

  private List<Long> numbers(Query.Statement question) {
    List<Long> numbers = new ArrayList<>();
    run(question, row -> numbers.add(RowCollector.number(row.get(0))));
    return numbers;
  }

  private void run(Query.Statement question, ResultSink sink) {
    call.run(question, sink);
    warnings.addAll(call.warnings());
  }

  private TailPage page(
      List<Map<String, @Nullable Object>> rows, long skipped, boolean more, TailCursor cursor) {
    return new TailPage(rows, skipped, more, cursor.toString(), List.copyOf(warnings));
  }
}
