package org.siglake.benchmark;

import java.util.List;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/**
 * A number for the report. Whatever is computed from a missing or a reused one is so too.
 *
 * @param value NaN if it was not measured
 * @param reused whether an earlier run measured it
 */
record Figure(double value, boolean reused) {
  static final Figure MISSING = new Figure(Double.NaN, false);
  static final String REUSED_MARK = "†";

  static Figure geometricMean(List<Figure> figures) {
    return figures.stream()
        .reduce((left, right) -> left.with(right, (a, b) -> a * b))
        .orElse(MISSING)
        .map(product -> Math.pow(product, 1.0 / figures.size()));
  }

  boolean isMissing() {
    return Double.isNaN(value);
  }

  Figure map(DoubleUnaryOperator function) {
    return new Figure(function.applyAsDouble(value), reused);
  }

  Figure with(Figure other, DoubleBinaryOperator function) {
    return new Figure(function.applyAsDouble(value, other.value), reused || other.reused);
  }

  Figure over(Figure divisor) {
    return with(divisor, (a, b) -> a / b);
  }

  Figure mebibytes() {
    return map(bytes -> bytes / (1 << 20));
  }

  String show(int decimals) {
    return isMissing()
        ? "–"
        : String.format(Locale.ROOT, "%,." + decimals + "f", value) + (reused ? REUSED_MARK : "");
  }
}
