package org.siglake.logql.scan;

import com.google.common.math.LongMath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.siglake.logql.pipeline.Demand;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.query.QueryCall;
import org.siglake.sql.Period;

/**
 * Offers a table's lines from one end of a period on, until no later one can be among the best. To
 * give a row all its labels costs far more than to test it, so it is done for few that fail.
 */
record LineSearch(QueryCall call, LogSelection selection, TablePlan plan, BestEntries best) {
  /** These are tried without accelerators, and are enough for all but a rare line. */
  private static final int NEAREST_ROWS = 32_768;

  private static final int GROWTH = 16;
  private static final long SHORTEST_WINDOW = Duration.ofSeconds(1).toNanos();

  void offer(Period whole) {
    Period period = best.narrow(whole);
    if (period.isEmpty()) {
      return;
    }
    if (!plan.dropsLines()) {
      new TableReader(call, plan)
          .first(
              period,
              best.oldestFirst(),
              best.limit(),
              (nanos, line) -> line.get().ifPresent(best::offer));
      return;
    }
    TablePlan streams =
        TablePlan.of(plan.labels(), LogSelection.of(selection.selector()), Demand.NOTHING);
    OptionalLong edge =
        new TableReader(call, streams).timeAfter(period, best.oldestFirst(), NEAREST_ROWS);
    search(
        edge.isEmpty() ? period : before(period, edge.getAsLong()),
        new StoredConditions(plan.labels(), false));
    edge.ifPresent(nanos -> search(from(period, nanos), new StoredConditions(plan.labels(), true)));
  }

  /** Where SQL's condition is nearly exact, one page is enough. */
  private void search(Period whole, StoredConditions conditions) {
    Period period = best.narrow(whole);
    if (period.isEmpty()) {
      return;
    }
    TableReader full =
        new TableReader(call, TablePlan.of(conditions, selection, Demand.EVERYTHING));
    Page page = new Page();
    int size = best.limit() + best.limit() / 4 + 1;
    full.first(period, best.oldestFirst(), size, page::add);
    if (page.rows < size) {
      page.flush();
      return;
    }
    TableReader light = new TableReader(call, TablePlan.of(conditions, selection, Demand.NOTHING));
    long length = Math.max(SHORTEST_WINDOW, length(before(period, page.nanos)));
    for (Period left = best.narrow(from(period, page.nanos)); !left.isEmpty(); ) {
      length = Math.min(LongMath.saturatedMultiply(length, GROWTH), length(left));
      long edge = best.oldestFirst() ? left.from() + length : left.to() - 1 - length;
      sift(before(left, edge), light, full);
      left = best.narrow(from(left, edge));
    }
  }

  /** Finds the times of the lines that pass, and then reads those at the nearest times. */
  private void sift(Period window, TableReader light, TableReader full) {
    TreeSet<Long> times = new TreeSet<>();
    light.each(
        window,
        entry -> {
          times.add(entry.nanos());
          if (times.size() > best.limit()) {
            times.remove(best.oldestFirst() ? times.last() : times.first());
          }
        });
    if (!times.isEmpty()) {
      full.atTimes(times, best.oldestFirst(), best::offer);
    }
  }

  /** From the near end up to a time, and without it. */
  private Period before(Period period, long nanos) {
    return best.oldestFirst()
        ? new Period(period.from(), nanos)
        : new Period(nanos + 1, period.to());
  }

  private Period from(Period period, long nanos) {
    return best.oldestFirst()
        ? new Period(nanos, period.to())
        : new Period(period.from(), nanos + 1);
  }

  private static long length(Period period) {
    return LongMath.saturatedSubtract(period.to(), period.from());
  }

  /** Holds back the lines of its last time, which may have more beyond it. */
  private final class Page {
    private final List<Entry> ofLastTime = new ArrayList<>();
    private int rows;
    private long nanos;

    void add(long time, Supplier<Optional<Entry>> line) {
      if (rows++ > 0 && time != nanos) {
        flush();
      }
      nanos = time;
      if (!best.isFullBefore(nanos)) {
        line.get().ifPresent(ofLastTime::add);
      }
    }

    void flush() {
      ofLastTime.forEach(best::offer);
      ofLastTime.clear();
    }
  }
}
