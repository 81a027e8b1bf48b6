package org.siglake.logql.metric;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** Some samples of one series, as far as a function needs them. Not thread-safe. */
final class Summary {
  static final int BYTES = 150;
  static final int BYTES_PER_POINT = 40;

  private static final double NANOS_PER_SECOND = 1e9;

  /** How much longer than the usual gap between samples that to the window's edge may be. */
  private static final double EDGE_TOLERANCE = 1.1;

  private final List<Point> points = new ArrayList<>(0);
  private long count;
  private double sum;

  /** Of the squares of the values' distances from their mean. */
  private double spread;

  private double min = Double.NaN;
  private double max = Double.NaN;
  private Point first = new Point(Long.MAX_VALUE, 0);
  private Point last = new Point(Long.MIN_VALUE, 0);

  private record Point(long nanos, double value) {}

  void add(long nanos, double value, boolean keep) {
    Point point = new Point(nanos, value);
    add(1, value, 0, value, value);
    extend(point, point);
    if (keep) {
      points.add(point);
    }
  }

  void add(Summary other) {
    add(other.count, other.sum, other.spread, other.min, other.max);
    extend(other.first, other.last);
    points.addAll(other.points);
  }

  private void add(long more, double moreSum, double moreSpread, double least, double greatest) {
    double apart = count == 0 ? 0 : moreSum / more - sum / count;
    spread += moreSpread + apart * apart * count * more / (count + more);
    count += more;
    sum += moreSum;
    min = least < min || Double.isNaN(min) ? least : min;
    max = greatest > max || Double.isNaN(max) ? greatest : max;
  }

  private void extend(Point earliest, Point latest) {
    first = earliest.nanos < first.nanos ? earliest : first;
    last = latest.nanos >= last.nanos ? latest : last;
  }

  /** Of a window that has these samples, and ends at the given time. */
  double valueOf(RangeFunction function, double parameter, long rangeNanos, long end) {
    return switch (function) {
      case COUNT_OVER_TIME, BYTES_OVER_TIME, SUM_OVER_TIME, ABSENT_OVER_TIME -> sum;
      case RATE, BYTES_RATE -> sum / (rangeNanos / NANOS_PER_SECOND);
      case RATE_COUNTER -> increase(rangeNanos, end) / (rangeNanos / NANOS_PER_SECOND);
      case AVG_OVER_TIME -> sum / count;
      case MIN_OVER_TIME -> min;
      case MAX_OVER_TIME -> max;
      case FIRST_OVER_TIME -> first.value;
      case LAST_OVER_TIME -> last.value;
      case STDVAR_OVER_TIME -> spread / count;
      case STDDEV_OVER_TIME -> Math.sqrt(spread / count);
      case QUANTILE_OVER_TIME -> quantile(parameter);
    };
  }

  private double quantile(double fraction) {
    if (fraction < 0 || fraction > 1) {
      return fraction < 0 ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    double[] values = points.stream().mapToDouble(Point::value).sorted().toArray();
    double rank = fraction * (values.length - 1);
    int below = (int) rank;
    return rank == below
        ? values[below]
        : values[below] * (below + 1 - rank) + values[below + 1] * (rank - below);
  }

  /**
   * Of a counter that may be reset, carried on towards the edges of the window as Prometheus does.
   */
  private double increase(long rangeNanos, long end) {
    if (first.nanos == last.nanos) {
      return 0;
    }
    points.sort(comparingLong(Point::nanos));
    double increase = last.value - first.value;
    for (int i = 1; i < points.size(); i++) {
      increase += points.get(i).value < points.get(i - 1).value ? points.get(i - 1).value : 0;
    }
    double covered = (double) (last.nanos - first.nanos);
    double gap = covered / (points.size() - 1);
    double before = (double) (first.nanos - (end - rangeNanos));
    if (increase > 0 && first.value >= 0) {
      before = Math.min(before, covered * first.value / increase);
    }
    double beyond =
        DoubleStream.of(before, (double) (end - last.nanos))
            .map(edge -> edge < gap * EDGE_TOLERANCE ? edge : gap / 2)
            .sum();
    return increase * (covered + beyond) / covered;
  }
}
