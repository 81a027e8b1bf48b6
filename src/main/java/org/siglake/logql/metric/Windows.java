package org.siglake.logql.metric;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.siglake.logql.scan.Buckets;
import org.siglake.logql.scan.HeapAllowance;
import org.siglake.sql.Period;

/**
 * The samples of some series, by the windows that they are in. The starts and the ends of the
 * windows cut time into segments, two for each step, and each has one summary. Not thread-safe.
 */
final class Windows {
  private final Steps ends;
  private final long range;
  private final long width;
  private final HeapAllowance heap;
  private final Map<ImmutableSortedMap<String, String>, NavigableMap<Long, Summary>> series =
      new HashMap<>();

  Windows(Steps ends, long range, HeapAllowance heap) {
    this.ends = ends;
    this.range = range;
    this.width = ends.count() == 1 ? range : ends.width();
    this.heap = heap;
  }

  Period period() {
    return new Period(ends.start() - range + 1, ends.time(ends.count() - 1) + 1);
  }

  /** The widest that no window cuts through. */
  Buckets buckets() {
    long micro = TimeUnit.MICROSECONDS.toNanos(1);
    return ends.count() == 1
        ? Buckets.ONE
        : new Buckets((ends.start() - range) / micro, LongMath.gcd(width, range) / micro);
  }

  /** Whether any window has a time of the {@link #period}. */
  boolean covers(long nanos) {
    return range >= width || (nanos - period().from()) % width < range;
  }

  void add(ImmutableSortedMap<String, String> labels, long nanos, double value, boolean keep) {
    long since = nanos - period().from();
    long segment = 2 * (since / width) + (since % width < range % width ? 0 : 1);
    long lastStart = 2L * (ends.count() - 1);
    heap.take(
        (series.containsKey(labels) ? 0 : HeapAllowance.sizeOf(labels))
            + (keep ? Summary.BYTES_PER_POINT : 0));
    series
        .computeIfAbsent(labels, absent -> new TreeMap<>())
        // What lies in every window needs only one summary.
        .computeIfAbsent(
            segment >= lastStart && segment <= span() ? lastStart : segment, absent -> newSummary())
        .add(nanos, value, keep);
  }

  /** The series that have samples in a step's window, each with the function's value. */
  List<Sample> at(int step, ToDoubleFunction<Summary> function) {
    List<Sample> samples = new ArrayList<>();
    series.forEach(
        (labels, segments) -> {
          Collection<Summary> parts =
              segments.subMap(2L * step, true, 2L * step + span(), true).values();
          if (!parts.isEmpty()) {
            Summary window = new Summary();
            parts.forEach(window::add);
            samples.add(new Sample(labels, function.applyAsDouble(window)));
          }
        });
    return samples;
  }

  /** From the first segment of a window to its last. */
  private long span() {
    return 2 * (range / width);
  }

  private Summary newSummary() {
    heap.take(Summary.BYTES);
    return new Summary();
  }
}
