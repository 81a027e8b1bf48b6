package org.siglake.logql.scan;

import static java.util.Comparator.comparingLong;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import org.siglake.logql.pipeline.Demand;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.EventTime;
import org.siglake.query.QueryCall;
import org.siglake.query.tail.TailPage;
import org.siglake.query.tail.TailQuery;
import org.siglake.query.tail.TailService;
import org.siglake.sql.LogQuery;
import org.siglake.sql.LogTable;
import org.siglake.sql.Period;

/**
 * Follows the lines that a selection matches as they arrive, in any table. Each call may be made in
 * another request. Not thread-safe.
 */
public final class LogTail {
  /** Of one table's rows that may match. Earlier ones are skipped. */
  private static final int MAX_WAITING = 10_000;

  private final TailService tails;
  private final LogSelection selection;
  private final String start;
  private final Map<String, String> cursors = new HashMap<>();

  /** The first lines that were given, which may have arrived after the start. */
  private final Multiset<List<Object>> given = HashMultiset.create();

  /**
   * What has arrived.
   *
   * @param skipped how many rows were passed over, as too many were waiting
   * @param more whether rows are waiting still
   */
  public record Arrivals(List<Entry> entries, long skipped, boolean more) {}

  /** Begins with what arrives from now on. */
  public LogTail(QueryCall call, TailService tails, LogSelection selection) {
    this.tails = tails;
    this.selection = selection;
    this.start = tails.next(call, new TailQuery("*", Optional.empty(), "", null, 0)).cursor();
  }

  /** The newest lines so far, the oldest first. */
  public List<Entry> recent(LogStore store, Period period, int limit) {
    List<Entry> entries = Lists.reverse(store.entries(selection, period, false, limit));
    entries.forEach(entry -> given.add(identity(entry)));
    return entries;
  }

  public Arrivals next(QueryCall call) {
    List<Entry> entries = new ArrayList<>();
    Map<String, String> moved = new HashMap<>();
    long skipped = 0;
    boolean more = false;
    // These outlines list no attribute, so the plan also holds for those that are yet to come.
    for (LogTable table : Lists.transform(call.tables(), LogTable::new)) {
      if (table.outline().id().isSystemTable() || table.holdsSpans()) {
        continue;
      }
      TablePlan plan = TablePlan.of(new TableLabels(table), selection, Demand.EVERYTHING);
      if (!plan.condition().equals(Condition.FALSE)) {
        Optional<Supplier<SqlNode>> condition =
            Optional.of(plan.condition())
                .filter(it -> !it.equals(Condition.TRUE))
                .map(Condition::sql);
        TailPage page =
            tails.next(
                call,
                new TailQuery(
                    table.id(),
                    condition,
                    "",
                    cursors.getOrDefault(table.id(), start),
                    MAX_WAITING));
        moved.put(table.id(), page.cursor());
        Projection projection = Projection.of(plan.labels(), Demand.EVERYTHING);
        page.rows().stream()
            .map(row -> projection.entry(nanosOf(row, table), row))
            .filter(plan::passes)
            .forEach(entries::add);
        skipped += page.skipped();
        more |= page.more();
      }
    }
    // Only now, since a poll that fails is made again.
    cursors.putAll(moved);
    entries.removeIf(entry -> given.remove(identity(entry)));
    if (!more) {
      given.clear();
    }
    entries.sort(comparingLong(Entry::nanos));
    return new Arrivals(entries, skipped, more);
  }

  private static long nanosOf(Map<String, @Nullable Object> row, LogTable table) {
    return table.hasNanos() && row.get(DocMapping.TIMESTAMP_NS) instanceof Number nanos
        ? nanos.longValue()
        : EventTime.toNanos(Instant.parse(String.valueOf(row.get(LogQuery.TIME))));
  }

  private static List<Object> identity(Entry entry) {
    return List.of(entry.nanos(), entry.line(), entry.labels());
  }
}
