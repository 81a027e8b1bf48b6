package org.siglake.logql.metric;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSortedMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.pipeline.Comparison;
import org.siglake.logql.scan.LogStore;

/**
 * Arithmetic, a comparison or an operation on sets, between two metrics.
 *
 * @param givesBoolean whether a comparison gives 0 or 1, and does not filter
 */
public record BinaryOperation(
    Metric left, String operator, boolean givesBoolean, Matching matching, Metric right)
    implements Metric {
  private static final Set<String> OF_SETS = Set.of("and", "or", "unless");

  /** Which side may have several series for one of the other. */
  public enum Many {
    NEITHER,
    LEFT,
    RIGHT
  }

  /**
   * Which series go together.
   *
   * @param included the labels that the result takes from the side with one series
   */
  public record Matching(Grouping keys, Many many, Set<String> included) {}

  /** An operation on two numbers is a number. */
  public static Metric of(
      Metric left, String operator, boolean givesBoolean, Matching matching, Metric right) {
    if (OF_SETS.contains(operator) && (left instanceof Scalar || right instanceof Scalar)) {
      throw SiglakeException.invalid(
          "\"%s\" takes series on both sides, and no number. Write a number as vector(0).",
          operator);
    }
    if (OF_SETS.contains(operator) && matching.many != Many.NEITHER) {
      throw SiglakeException.invalid("\"%s\" takes no group_left or group_right.", operator);
    }
    if (givesBoolean && Comparison.of(operator).isEmpty()) {
      throw SiglakeException.invalid(
          "Only a comparison takes \"bool\", and \"%s\" is none.", operator);
    }
    if (left instanceof Scalar first && right instanceof Scalar second) {
      return new Scalar(
          new BinaryOperation(left, operator, true, matching, right)
              .apply(first.value(), second.value(), 0)
              .orElseThrow());
    }
    return new BinaryOperation(left, operator, givesBoolean, matching, right);
  }

  @Override
  public IntFunction<List<Sample>> evaluate(LogStore store, Steps steps) {
    IntFunction<List<Sample>> lefts = left.evaluate(store, steps);
    IntFunction<List<Sample>> rights = right.evaluate(store, steps);
    if (left instanceof Scalar number) {
      return step -> each(rights.apply(step), value -> apply(number.value(), value, value));
    }
    if (right instanceof Scalar number) {
      return step -> each(lefts.apply(step), value -> apply(value, number.value(), value));
    }
    return OF_SETS.contains(operator)
        ? step -> combine(lefts.apply(step), rights.apply(step))
        : step -> join(lefts.apply(step), rights.apply(step));
  }

  @Override
  public boolean isSorted() {
    return left.isSorted() || right.isSorted();
  }

  private static List<Sample> each(List<Sample> samples, DoubleFunction<OptionalDouble> operation) {
    return samples.stream()
        .flatMap(sample -> operation.apply(sample.value()).stream().mapToObj(sample::with))
        .toList();
  }

  private List<Sample> combine(List<Sample> lefts, List<Sample> rights) {
    boolean union = operator.equals("or");
    Set<Map<String, String>> keys =
        (union ? lefts : rights).stream().map(this::keyOf).collect(Collectors.toSet());
    Stream<Sample> chosen =
        (union ? rights : lefts)
            .stream().filter(sample -> keys.contains(keyOf(sample)) == operator.equals("and"));
    return (union ? Stream.concat(lefts.stream(), chosen) : chosen).toList();
  }

  private List<Sample> join(List<Sample> lefts, List<Sample> rights) {
    boolean swapped = matching.many == Many.RIGHT;
    Map<Map<String, String>, Sample> ones = new HashMap<>();
    for (Sample one : swapped ? lefts : rights) {
      if (ones.put(keyOf(one), one) != null) {
        throw ambiguous(swapped ? "left" : "right", keyOf(one));
      }
    }
    Set<Map<String, String>> seen = new HashSet<>();
    List<Sample> results = new ArrayList<>();
    for (Sample sample : swapped ? rights : lefts) {
      Sample one = ones.get(keyOf(sample));
      if (one != null) {
        ImmutableSortedMap<String, String> labels =
            matching.many == Many.NEITHER ? keyOf(sample) : including(sample, one);
        if (!seen.add(labels)) {
          throw ambiguous(swapped ? "right" : "left", labels);
        }
        double first = (swapped ? one : sample).value();
        apply(first, (swapped ? sample : one).value(), first)
            .ifPresent(value -> results.add(new Sample(labels, value)));
      }
    }
    return results;
  }

  private ImmutableSortedMap<String, String> including(Sample sample, Sample one) {
    Map<String, String> labels = new HashMap<>(sample.labels());
    matching.included.forEach(
        name -> labels.put(name, requireNonNullElse(one.labels().get(name), "")));
    return Sample.withoutEmpty(labels);
  }

  private ImmutableSortedMap<String, String> keyOf(Sample sample) {
    return Sample.withoutEmpty(matching.keys.groupOf(sample.labels()));
  }

  /** Nothing if a comparison filters the sample out. As in Loki, a division by zero is NaN. */
  private OptionalDouble apply(double first, double second, double ifKept) {
    Optional<Boolean> holds =
        Comparison.of(operator).map(comparison -> comparison.holds(first, second));
    if (holds.isPresent()) {
      return givesBoolean
          ? OptionalDouble.of(holds.get() ? 1 : 0)
          : holds.get() ? OptionalDouble.of(ifKept) : OptionalDouble.empty();
    }
    return OptionalDouble.of(
        switch (operator) {
          case "+" -> first + second;
          case "-" -> first - second;
          case "*" -> first * second;
          case "/" -> second == 0 ? Double.NaN : first / second;
          case "%" -> first % second;
          default -> Math.pow(first, second);
        });
  }

  private SiglakeException ambiguous(String side, Map<String, String> labels) {
    return SiglakeException.invalid(
        "Several series on the %s of \"%s\" have the labels %s. Match on more labels, or say with group_left or group_right which side has many.",
        side, operator, labels);
  }
}
