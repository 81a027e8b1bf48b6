package org.siglake.patterns;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.TimeRange;
import org.siglake.model.Instants;
import org.siglake.patterns.Differences.Finding;
import org.siglake.patterns.Differences.Trait;
import org.siglake.query.QueryCall;
import org.siglake.sql.Period;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;

/**
 * Compares a sample of a period's rows with one of the time before it. One instance serves one
 * request.
 *
 * <p>Each template and each value of a field is a trait. A G-test ranks those whose share of the
 * rows has grown, and traits of nearly the same rows become one finding.
 */
public final class DifferenceFinder {
  /** The time before a period is so many times as long. */
  private static final int BASELINE_LENGTHS = 4;

  /** Chance gives one trait in a hundred thousand this score. */
  private static final double LEAST_SCORE = 20;

  /** A field with more values holds ids or measures, of which some are always new. */
  private static final int MANY_VALUES = 50;

  private static final double LEAST_SHARE_AMONG_MANY = 0.05;

  /** Each rare template costs a scan of the baseline, so only so many get one, the severe first. */
  private static final int MAX_LOOKUPS = 10;

  private static final int MAX_ROWS_LOOKED_THROUGH = 1_000_000;
  private static final Set<String> SEVERE = Set.of("fatal", "critical", "error", "warn");

  private static final int MAX_VALUES = 30_000;
  private static final int MAX_CANDIDATES = 1000;
  private static final int MAX_ALONG_WITH = 8;
  private static final int FINDINGS_WITH_FIRST_LINES = 3;
  private static final int FIRST_LINES = 3;
  private static final int MAX_LINE_CHARS = 300;

  private final RowSample during;
  private final RowSample before;
  private final Period baseline;
  private final TemplateTallies templates = new TemplateTallies(new LineClusters());

  /** One word can be all that changes, as from "payment succeeded" to "payment declined". */
  private final TemplateTallies wordings = new TemplateTallies(new LineClusters(1));

  private final Map<FieldValue, Tally> values = new HashMap<>();
  private final Multiset<String> rowsOfField = HashMultiset.create();
  private final Multiset<String> valuesOfField = HashMultiset.create();
  private final List<String> examples = new ArrayList<>();
  private int baselineSampled;

  private DifferenceFinder(RowSample during, RowSample before, Period baseline) {
    this.during = during;
    this.before = before;
    this.baseline = baseline;
  }

  public static Differences find(QueryCall call, RowChoice choice, TimeRange times, int limit) {
    Period period = Period.of(times);
    if (period.from() < 0 || times.maxMicros() == Long.MAX_VALUE) {
      throw SiglakeException.invalid(
          "Give the start and the end of the period to explain, such as a spike's.");
    }
    long length = (period.to() - period.from()) / 1000;
    TimeRange earlier =
        new TimeRange(
            Math.max(0, times.minMicros() - BASELINE_LENGTHS * length), times.minMicros() - 1);
    RowSample during = new RowSample(call, choice.sources(call, times));
    RowSample before = new RowSample(call, choice.sources(call, earlier));
    DifferenceFinder finder = new DifferenceFinder(during, before, Period.of(earlier));
    during.read(FieldValue::columnsOf, finder::add);
    before.read(FieldValue::columnsOf, finder::addToBaseline);
    return new Differences(
        finder.findings(limit),
        during.lineColumns(),
        during.rows(),
        before.rows(),
        Instants.ofMicros(earlier.minMicros()),
        finder.examples.size() < during.rows() || finder.baselineSampled < before.rows(),
        Stream.concat(during.warnings().stream(), before.warnings().stream()).distinct().toList());
  }

  private void add(RowSample.Row row) {
    int number = examples.size();
    examples.add(StringUtils.truncate(row.line(), MAX_LINE_CHARS));
    Stream.of(templates, wordings).forEach(kinds -> kinds.tally(row).rows.add(number));
    for (FieldValue value : FieldValue.of(row)) {
      rowsOfField.add(value.field());
      if (!values.containsKey(value)) {
        valuesOfField.add(value.field());
      }
      values.computeIfAbsent(value, absent -> new Tally()).rows.add(number);
    }
    // The rarest make room. A value that matters comes again.
    for (int few = 1; values.size() > MAX_VALUES; few *= 2) {
      int most = few;
      values.values().removeIf(tally -> tally.rows.getCardinality() <= most);
      rowsOfField.retainAll(
          values.keySet().stream().map(FieldValue::field).collect(Collectors.toSet()));
      valuesOfField.retainAll(rowsOfField.elementSet());
    }
  }

  private void addToBaseline(RowSample.Row row) {
    baselineSampled++;
    Stream.of(templates, wordings).forEach(kinds -> kinds.tally(row).before++);
    FieldValue.of(row).stream()
        .distinct()
        .map(values::get)
        .filter(Objects::nonNull)
        .forEach(
            tally -> {
              tally.before++;
              tally.earliestBefore = Math.min(tally.earliestBefore, row.nanos());
            });
  }

  private List<Finding> findings(int limit) {
    List<Candidate> left =
        candidates()
            .sorted(
                comparingDouble(Candidate::score)
                    .reversed()
                    .thenComparing(one -> one.trait().toString()))
            .limit(MAX_CANDIDATES)
            .collect(Collectors.toCollection(ArrayList::new));
    List<Finding> findings = new ArrayList<>();
    while (!left.isEmpty() && findings.size() < limit) {
      Candidate best = left.remove(0);
      List<Candidate> alike = left.stream().filter(other -> best.hasTheRowsOf(other)).toList();
      left.removeAll(alike);
      findings.add(
          new Finding(
              best.trait(),
              Math.round((double) best.rows().getCardinality() * during.rows() / examples.size()),
              Math.round((double) best.before() * before.rows() / baselineSampled),
              examples.get(best.rows().first()),
              alike.stream().map(Candidate::trait).limit(MAX_ALONG_WITH).toList(),
              findings.size() < FINDINGS_WITH_FIRST_LINES ? firstLines(best.trait()) : List.of()));
    }
    return findings;
  }

  /** None of a value that the first half of the baseline has already. */
  private List<Differences.Line> firstLines(Trait trait) {
    if (trait.field() == null || trait.value() == null) {
      return List.of();
    }
    FieldValue value = new FieldValue(trait.field(), trait.value());
    if (requireNonNull(values.get(value)).earliestBefore
        < LongMath.mean(baseline.from(), baseline.to())) {
      return List.of();
    }
    Map<String, Differences.Line> first = new LinkedHashMap<>();
    Stream.of(before, during)
        .flatMap(rows -> rows.first(table -> value.condition(), FIRST_LINES * FIRST_LINES).stream())
        .forEach(
            row ->
                first.putIfAbsent(
                    row.line(),
                    new Differences.Line(
                        Instant.EPOCH.plusNanos(row.nanos()),
                        StringUtils.truncate(row.line(), MAX_LINE_CHARS))));
    return first.values().stream().limit(FIRST_LINES).toList();
  }

  private Stream<Candidate> candidates() {
    Map<Boolean, List<Candidate>> lines =
        grown(templates.traits())
            .collect(Collectors.partitioningBy(one -> one.score() >= LEAST_SCORE));
    List<Candidate> common = requireNonNull(lines.get(true));
    Stream<Candidate> narrower =
        grown(wordings.traits())
            .filter(one -> common.stream().noneMatch(wider -> wider.rows().contains(one.rows())));
    return Streams.concat(
        common.stream(),
        Stream.concat(narrower, grown(fieldValues())).filter(one -> one.score() >= LEAST_SCORE),
        neverSeen(requireNonNull(lines.get(false))));
  }

  /** Of templates too rare for a score, those that the whole baseline lacks. */
  private Stream<Candidate> neverSeen(List<Candidate> rare) {
    Stream<Candidate> unsampled = rare.stream().filter(one -> one.before() == 0);
    if (baselineSampled == before.rows()) {
      return unsampled;
    }
    return unsampled
        .sorted(
            comparing((Candidate one) -> !SEVERE.contains(one.trait().level()))
                .thenComparing(one -> one.rows().first()))
        .limit(before.rows() <= MAX_ROWS_LOOKED_THROUGH ? MAX_LOOKUPS : 0)
        .filter(
            one ->
                before
                    .first(
                        table ->
                            Trees.call(
                                "regexp_like",
                                table.line(),
                                SelectBuilder.text(requireNonNull(one.trait().regex()))),
                        1)
                    .isEmpty());
  }

  private Stream<Candidate> grown(Map<Trait, Tally> traits) {
    return traits.entrySet().stream()
        .map(
            trait ->
                new Candidate(
                    trait.getKey(),
                    trait.getValue().rows,
                    trait.getValue().before,
                    examples.size(),
                    baselineSampled))
        .filter(Candidate::hasGrown);
  }

  private Map<Trait, Tally> fieldValues() {
    return values.entrySet().stream()
        .filter(
            entry ->
                valuesOfField.count(entry.getKey().field()) <= MANY_VALUES
                    || entry.getValue().rows.getCardinality()
                        >= LEAST_SHARE_AMONG_MANY * rowsOfField.count(entry.getKey().field()))
        .collect(
            Collectors.toMap(
                entry ->
                    new Trait(entry.getKey().field(), entry.getKey().value(), null, null, null),
                Map.Entry::getValue));
  }
}
