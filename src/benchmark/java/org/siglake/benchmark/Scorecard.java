package org.siglake.benchmark;

import static org.siglake.benchmark.Subject.BUSY;
import static org.siglake.benchmark.Subject.DUCKDB;
import static org.siglake.benchmark.Subject.INDEXED;
import static org.siglake.benchmark.Subject.OTLP;
import static org.siglake.benchmark.Subject.PLAIN;
import static org.siglake.benchmark.Subject.PROMOTED;
import static org.siglake.benchmark.Subject.VICTORIALOGS;

import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.siglake.benchmark.Query.Group;

/** The measured ratios against the floors and the targets. */
record Scorecard(Trial trial) {
  /** What counts as memory that stays flat. */
  private static final double FLAT = 1.25;

  MarkdownTable targets() {
    MarkdownTable table = new MarkdownTable("work", "measured", "floor", "target");
    addIngest(table);
    addDisk(table);
    addQueries(table);
    addBusy(table);
    Figure peak =
        Stream.of(Subject.values())
            .filter(Subject::isSiglake)
            .map(subject -> trial.results().peakBytes(subject).gibibytes())
            .reduce((left, right) -> left.with(right, Math::max))
            .orElseThrow();
    return table.row(
        "peak resident memory for all of it",
        peak.show(2) + " GiB",
        atMost("3 GiB", peak, 3),
        atMost("2 GiB", peak, 2));
  }

  MarkdownTable growthFrom(Trial small) {
    MarkdownTable table =
        new MarkdownTable("figure", rowsOf(small), rowsOf(trial), "growth", "limit");
    addGrowth(table, small, "ingest, s", 11, results -> results.load(INDEXED, Effort::seconds));
    addGrowth(
        table,
        small,
        "rare word, ms",
        3,
        results -> results.query(INDEXED, Queries.RARE_WORD, Timing::median));
    addGrowth(
        table, small, "peak memory, GiB", FLAT, results -> results.peakBytes(INDEXED).gibibytes());
    return table;
  }

  /** How many times as fast as the better peer. */
  Figure speed(Subject subject, Query query) {
    return median(VICTORIALOGS, query)
        .with(median(DUCKDB, query), Math::min)
        .over(median(subject, query));
  }

  Figure slowdown(Query query) {
    return median(BUSY, query).over(median(INDEXED, query));
  }

  private void addIngest(MarkdownTable table) {
    Figure off = seconds(VICTORIALOGS).over(seconds(PLAIN));
    Figure on = seconds(VICTORIALOGS).over(seconds(INDEXED));
    Figure otlp = seconds(PLAIN).over(seconds(OTLP));
    table.row(
        "`_bulk`, synced, timed until all is committed, against VictoriaLogs' rate",
        off.show(2) + " off, " + on.show(2) + " on",
        atLeast("1.0 with `index_at_flush` off", off, 1),
        atLeast("1.5 off", off, 1.5) + "; " + atLeast("1.0 on", on, 1));
    table.row(
        "OTLP protobuf, against our `_bulk`",
        otlp.show(2),
        atLeast("0.8", otlp, 0.8),
        atLeast("1.0", otlp, 1));
  }

  private void addDisk(MarkdownTable table) {
    Figure without = bytes(PLAIN).over(bytes(VICTORIALOGS));
    Figure with = bytes(INDEXED).over(bytes(VICTORIALOGS));
    table.row(
        "disk after merging, against VictoriaLogs",
        without.show(2) + " without, " + with.show(2) + " with",
        atMost("1.15 without the inverted index", without, 1.15),
        atMost("1.0 without", without, 1) + "; " + atMost("1.35 with", with, 1.35));
  }

  private void addQueries(MarkdownTable table) {
    Figure metadata = mean(Group.METADATA, query -> speed(INDEXED, query));
    Figure search = mean(Group.SEARCH, query -> speed(INDEXED, query));
    Figure scan = mean(Group.SCAN, query -> speed(INDEXED, query));
    Figure promoted = mean(Group.SCAN, query -> speed(PROMOTED, query));
    table.row(
        "metadata: count, count by tag, hourly histogram, newest 100",
        metadata.show(2),
        atLeast("as fast as the better peer", metadata, 1),
        atLeast("5 times as fast", metadata, 5));
    table.row(
        "search: rare word, common word, phrase, substring, trace id in `attributes`",
        search.show(2),
        atLeast("0.7 of the better peer's speed", search, 0.7),
        atLeast("twice as fast", search, 2));
    table.row(
        "scan: group by attribute, filtered average, p99 by service",
        scan.show(2) + ", " + promoted.show(2) + " with promotion",
        atLeast("0.7 of the better peer's speed", scan, 0.7),
        atLeast("as fast", scan, 1) + "; " + atLeast("twice with promotion", promoted, 2));
  }

  /** The group that suffers most decides. */
  private void addBusy(MarkdownTable table) {
    Figure worst =
        Stream.of(Group.values())
            .map(group -> mean(group, this::slowdown))
            .reduce((left, right) -> left.with(right, Math::max))
            .orElseThrow();
    table.row(
        "the same queries during ingest at half the top rate",
        Stream.of(Group.values())
            .map(group -> mean(group, this::slowdown).show(2) + " " + group)
            .collect(Collectors.joining(", ")),
        atMost("4 times their quiet time", worst, 4),
        atMost("twice", worst, 2));
  }

  private void addGrowth(
      MarkdownTable table, Trial small, String name, double limit, Function<Results, Figure> part) {
    Figure from = part.apply(small.results());
    Figure to = part.apply(trial.results());
    Figure growth = to.over(from);
    table.row(
        name, from.show(2), to.show(2), growth.show(2), atMost(limit + " times", growth, limit));
  }

  private Figure mean(Group group, Function<Query, Figure> ratio) {
    return Figure.geometricMean(
        trial.queries().stream().filter(query -> query.group() == group).map(ratio).toList());
  }

  private Figure median(Subject subject, Query query) {
    return trial.results().query(subject, query.name(), Timing::median);
  }

  private Figure seconds(Subject subject) {
    return trial.results().load(subject, Effort::seconds);
  }

  private Figure bytes(Subject subject) {
    return trial.results().disk(subject, Footprint::liveBytes);
  }

  private static String rowsOf(Trial trial) {
    return String.format(Locale.ROOT, "%,d rows", trial.dataset().rows());
  }

  private static String atLeast(String goal, Figure figure, double bound) {
    return verdict(goal, figure, figure.value() >= bound);
  }

  private static String atMost(String goal, Figure figure, double bound) {
    return verdict(goal, figure, figure.value() <= bound);
  }

  private static String verdict(String goal, Figure figure, boolean met) {
    return goal + ": " + (figure.isMissing() ? "not measured" : met ? "met" : "**missed**");
  }
}
