package org.siglake.query.tail;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterators;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.time.Instant;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.siglake.errors.SiglakeException;

/**
 * How far a reader has come, by {@code _seq}. Rows do not become visible in that order: requests
 * overtake each other, and so do the commits of different ingest servers' rows. So it has a floor
 * that trails the newest row, and the rows above that which the reader has had. Not thread-safe.
 *
 * <p>As text it is numbers in base 36 with dots between them: the floor plus one, the number of
 * marks, each mark's second and number, and each run's distance from the one before and its length.
 */
final class TailCursor {
  private static final int RADIX = Character.MAX_RADIX;
  private static final int MAX_SEEN = 100_000;
  private static final long MAX_NUMBER = 1L << 53;

  private final RangeSet<Long> seen = TreeRangeSet.create();

  /** The newest row that was visible before each second since the epoch. */
  private final NavigableMap<Long, Long> marks = new TreeMap<>();

  private long floor;

  /** Past all rows up to one. */
  TailCursor(long floor) {
    this.floor = floor;
  }

  static TailCursor parse(String text) {
    try {
      Iterator<Long> numbers =
          Iterators.transform(Splitter.on('.').split(text).iterator(), TailCursor::number);
      TailCursor cursor = new TailCursor(numbers.next() - 1);
      for (long marks = numbers.next(); marks > 0; marks--) {
        cursor.marks.put(numbers.next(), numbers.next());
      }
      for (long end = cursor.floor, rows = 0; numbers.hasNext(); ) {
        long start = end + numbers.next();
        end = start + numbers.next();
        rows += end - start;
        Preconditions.checkArgument(rows <= MAX_SEEN && start < end && end <= MAX_NUMBER);
        cursor.seen.add(Range.closedOpen(start, end));
      }
      return cursor;
    } catch (IllegalArgumentException | NoSuchElementException e) {
      throw SiglakeException.invalid(
          "The cursor is not one that an answer gave. Leave it out to start anew.");
    }
  }

  private static long number(String digits) {
    long number = Long.parseLong(digits, RADIX);
    Preconditions.checkArgument(number >= 0 && number <= MAX_NUMBER);
    return number;
  }

  /** No row up to here is still to come. */
  long floor() {
    return floor;
  }

  boolean hasSeen(long seq) {
    return seen.contains(seq);
  }

  void see(long seq) {
    seen.add(Range.closedOpen(seq, seq + 1));
  }

  /** How many rows between the floor and a number the reader has had. */
  long seenBelow(long seq) {
    return seen.subRangeSet(Range.lessThan(seq)).asRanges().stream()
        .mapToLong(run -> run.upperEndpoint() - run.lowerEndpoint())
        .sum();
  }

  /** Notes the newest row that was visible at a time. */
  void mark(long newest, Instant time) {
    if (marks.isEmpty() || newest > marks.lastEntry().getValue()) {
      marks.put(time.getEpochSecond() + 1, newest);
    }
  }

  /**
   * Raises the floor to the newest row that was visible before a time, but not past a number. The
   * reader must have had every row up to there that is visible now.
   */
  void settle(Instant before, long limit) {
    marks.headMap(before.getEpochSecond(), true).values().stream()
        .max(Long::compare)
        .ifPresent(seq -> skipTo(Math.min(seq, limit)));
  }

  /** Forgets the oldest rows if it has too many, and tells whether it did. */
  boolean trim() {
    long excess = seenBelow(Long.MAX_VALUE) - MAX_SEEN;
    for (long left = excess; left > 0; ) {
      Range<Long> run = seen.asRanges().iterator().next();
      long rows = Math.min(left, run.upperEndpoint() - run.lowerEndpoint());
      skipTo(run.lowerEndpoint() + rows - 1);
      left -= rows;
    }
    return excess > 0;
  }

  void skipTo(long seq) {
    floor = Math.max(floor, seq);

    seen.remove(Range.lessThan(floor + 1));
    marks.values().removeIf(mark -> mark <= floor);
  }

  @Override
  public String toString() {
    LongStream.Builder numbers = LongStream.builder().add(floor + 1).add(marks.size());
    marks.forEach((second, seq) -> numbers.add(second).add(seq));
    long end = floor;
    for (Range<Long> run : seen.asRanges()) {
      numbers.add(run.lowerEndpoint() - end).add(run.upperEndpoint() - run.lowerEndpoint());
      end = run.upperEndpoint();
    }
    return numbers
        .build()
        .mapToObj(number -> Long.toString(number, RADIX))
        .collect(Collectors.joining("."));
  }
}
