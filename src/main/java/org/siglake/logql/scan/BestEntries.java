package org.siglake.logql.scan;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.siglake.logql.pipeline.Entry;
import org.siglake.sql.Period;

/**
 * The lines that are nearest to one end of a period. Of two at one time, the first offered wins.
 */
final class BestEntries {
  private final int limit;
  private final boolean oldestFirst;
  private final HeapAllowance heap;
  private final TreeSet<Ranked> best;
  private long offered;

  private record Ranked(Entry entry, long order) {}

  BestEntries(int limit, boolean oldestFirst, HeapAllowance heap) {
    this.limit = limit;
    this.oldestFirst = oldestFirst;
    this.heap = heap;
    Comparator<Ranked> byTime = comparingLong(ranked -> ranked.entry.nanos());
    this.best =
        new TreeSet<>((oldestFirst ? byTime : byTime.reversed()).thenComparingLong(Ranked::order));
  }

  int limit() {
    return limit;
  }

  boolean oldestFirst() {
    return oldestFirst;
  }

  void offer(Entry entry) {
    best.add(new Ranked(entry, offered++));
    heap.take(size(entry));
    if (best.size() > limit) {
      heap.take(-size(requireNonNull(best.pollLast()).entry));
    }
  }

  /** Whether no line of this time, or beyond it, can get in. */
  boolean isFullBefore(long nanos) {
    return best.size() == limit && (oldestFirst ? worst() <= nanos : worst() >= nanos);
  }

  /** The part of a period whose lines can still get in. */
  Period narrow(Period period) {
    if (best.size() < limit) {
      return period;
    }
    return oldestFirst
        ? new Period(period.from(), Math.min(period.to(), worst()))
        : new Period(Math.max(period.from(), worst() + 1), period.to());
  }

  List<Entry> toList() {
    return best.stream().map(Ranked::entry).toList();
  }

  private long worst() {
    return best.last().entry.nanos();
  }

  private static long size(Entry entry) {
    return entry.line().length() + HeapAllowance.sizeOf(entry.labels());
  }
}
