package org.siglake.benchmark;

import static org.siglake.benchmark.Subject.BUSY;
import static org.siglake.benchmark.Subject.DUCKDB;
import static org.siglake.benchmark.Subject.SIGLAKE;
import static org.siglake.benchmark.Subject.VICTORIALOGS;

import java.util.Locale;
import java.util.function.Function;

/** Siglake's figures beside its peers'. In each, less is better. */
record Comparison(Trial trial) {
  /** The last column is Siglake's figure over VictoriaLogs'. */
  MarkdownTable table() {
    MarkdownTable table =
        new MarkdownTable("figure", "Siglake", "VictoriaLogs", "DuckDB", "times VictoriaLogs'");
    Results results = trial.results();
    add(table, "load, s", system -> results.load(system, Effort::seconds));
    add(table, "CPU for the load, s", system -> results.load(system, Effort::cpuSeconds));
    add(
        table,
        "CPU with merging, s",
        system ->
            results
                .load(system, Effort::cpuSeconds)
                .with(results.disk(system, disk -> disk.merging().cpuSeconds()), Double::sum));
    add(table, "live data, MB", system -> results.disk(system, disk -> disk.liveBytes() / 1e6));
    add(
        table,
        "directory after five minutes, MB",
        system -> results.figure(system, Footprint.Directory.class, all -> all.bytes() / 1e6));
    add(table, "peak memory, MiB", system -> peakMebibytes(system, results));
    add(
        table,
        "export, µs a row",
        system ->
            results.figure(system, Export.class, export -> export.seconds() * 1e6 / export.rows()));
    for (Query query : trial.queries()) {
      add(table, query.name() + ", ms", system -> median(system, query));
    }
    add(table, "geometric mean of the queries, ms", this::mean);
    add(
        table,
        "the same during ingest, ms",
        system -> system == SIGLAKE ? mean(BUSY) : Figure.MISSING);
    add(
        table,
        "first query after a start, ms",
        system ->
            system == SIGLAKE
                ? results.query(system, trial.queries().get(0).name(), Timing::coldMillis)
                : Figure.MISSING);
    return table;
  }

  MarkdownTable growthFrom(Trial small) {
    MarkdownTable table = new MarkdownTable("figure", rowsOf(small), rowsOf(trial), "growth");
    addGrowth(table, small, "load, s", results -> results.load(SIGLAKE, Effort::seconds));
    addGrowth(table, small, "peak memory, MiB", results -> results.peakBytes(SIGLAKE).mebibytes());
    trial.queries().stream()
        .filter(Query::isSettled)
        .forEach(
            query ->
                addGrowth(
                    table,
                    small,
                    query.name() + ", ms",
                    results -> results.query(SIGLAKE, query.name(), Timing::median)));
    return table;
  }

  private static Figure peakMebibytes(Subject system, Results results) {
    Figure quiet = results.peakBytes(system);
    Figure busy = results.peakBytes(BUSY);
    return (system != SIGLAKE || busy.isMissing() ? quiet : quiet.with(busy, Math::max))
        .mebibytes();
  }

  private static void add(MarkdownTable table, String name, Function<Subject, Figure> figure) {
    Figure ours = figure.apply(SIGLAKE);
    Figure theirs = figure.apply(VICTORIALOGS);
    table.row(
        name,
        ours.show(1),
        theirs.show(1),
        figure.apply(DUCKDB).show(1),
        ours.over(theirs).show(2));
  }

  private void addGrowth(
      MarkdownTable table, Trial small, String name, Function<Results, Figure> part) {
    Figure from = part.apply(small.results());
    Figure to = part.apply(trial.results());
    table.row(name, from.show(1), to.show(1), to.over(from).show(2));
  }

  private Figure mean(Subject subject) {
    return Figure.geometricMean(
        trial.queries().stream().map(query -> median(subject, query)).toList());
  }

  private Figure median(Subject subject, Query query) {
    return trial.results().query(subject, query.name(), Timing::median);
  }

  private static String rowsOf(Trial trial) {
    return String.format(Locale.ROOT, "%,d rows", trial.dataset().rows());
  }
}
